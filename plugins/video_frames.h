// Between GStreamer's video types and Satin's.
#pragma once

#include <gst/video/video.h>

#include "common/handles.h"
#include "satin/frame.h"

namespace satin::gst {

/// Raw video in every format that a Frame can have.
Handle<GstCaps> make_video_caps();

/// Borrows a mapped frame. Throws std::invalid_argument for a format outside make_video_caps().
Frame view_of(const GstVideoFrame& frame);

}  // namespace satin::gst
