// From one YUV range and matrix to the outputs'. GStreamer's converter has no fast path for this,
// and every MJPEG camera needs it.
#pragma once

#include <gst/video/video.h>

namespace satin {

[[nodiscard]] bool needs_recolouring(const GstVideoInfo& info);

/// Both frames are YUY2, of one even width and one height.
void recolour(const GstVideoFrame& from, GstVideoFrame& to);

}  // namespace satin
