#pragma once

#include <gst/video/video.h>
#include <linux/videodev2.h>

#include <optional>

namespace satin {

/// How a device lays out a raw frame, and what its colours mean. Nothing for any other kind.
std::optional<GstVideoInfo> to_video_info(const v4l2_pix_format& pixels);

}  // namespace satin
