#pragma once

#include <gst/gst.h>

namespace satin {

/// Makes whatever flows into `element` behave as a camera does. A source that is not live is held
/// to its timestamps or, where it has none, to `fps`. Downstream is told that the stream is live,
/// so that no effect waits for its training.
void pace_like_a_camera(GstElement* element, int fps);

}  // namespace satin
