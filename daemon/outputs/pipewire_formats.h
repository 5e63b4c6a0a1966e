// What the PipeWire node offers, and what a consumer chose.
#pragma once

#include <gst/video/video.h>
#include <spa/pod/builder.h>

#include <array>
#include <optional>

#include "v4l2/modes.h"

namespace satin {

/// The native format, and then any size: a consumer that asks for one not on offer would hang.
std::array<const spa_pod*, 2> offer_formats(spa_pod_builder& builder, const VideoFormat& native);

std::optional<GstVideoInfo> parse_format(const spa_pod* format);

std::array<const spa_pod*, 2> describe_buffers(spa_pod_builder& builder, const GstVideoInfo& info);

}  // namespace satin
