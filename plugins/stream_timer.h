#pragma once

#include <gst/video/video.h>

#include "satin/smoother.h"

namespace satin::gst {

/// Gives the stream time between frames, whatever their timestamps lack.
class StreamTimer {
 public:
  Seconds advance(const GstVideoFrame& frame);

 private:
  GstClockTime previous_ = GST_CLOCK_TIME_NONE;
};

}  // namespace satin::gst
