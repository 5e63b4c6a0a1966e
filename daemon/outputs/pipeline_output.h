#pragma once

#include <memory>
#include <string>

#include "outputs/output.h"
#include "v4l2/modes.h"

namespace satin {

/// Feeds a GStreamer pipeline, which always counts as watched.
std::unique_ptr<Output> open_pipeline(const std::string& description, const VideoFormat& format,
                                      Wake wake);

}  // namespace satin
