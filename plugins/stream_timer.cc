#include "stream_timer.h"

#include <chrono>
#include <cstdlib>
#include <utility>

namespace satin::gst {

Seconds StreamTimer::advance(const GstVideoFrame& frame) {
  const GstClockTime now = GST_BUFFER_PTS(frame.buffer);
  const GstClockTime before = std::exchange(previous_, now);
  if (GST_CLOCK_TIME_IS_VALID(now) && GST_CLOCK_TIME_IS_VALID(before) && now != before) {
    return std::chrono::nanoseconds(
        std::abs(GST_CLOCK_DIFF(before, now)));  // It may play in reverse.
  }
  constexpr double kUsualRate = 30;
  const GstVideoInfo& info = frame.info;
  return Seconds(info.fps_n > 0 ? static_cast<double>(info.fps_d) / info.fps_n : 1 / kUsualRate);
}

}  // namespace satin::gst
