#include "video/pacer.h"

#include <optional>
#include <thread>
#include <utility>

#include "common/liveness.h"
#include "video/frame_meter.h"
#include "video/gstreamer.h"

namespace satin {
namespace {

// GStreamer's clocksync lets frames without timestamps race through, as a raw H.264 file's do.
class Pacer {
 public:
  explicit Pacer(int fps) : usual_step_(GST_SECOND / fps) {}

  GstPadProbeReturn operator()(GstPad* pad, GstPadProbeInfo* probed) {
    if (!due_ && gst::is_upstream_live(pad)) return GST_PAD_PROBE_REMOVE;
    const GstClockTime stamp = GST_PAD_PROBE_INFO_BUFFER(probed)->pts;
    const GstClockTime previous = std::exchange(previous_, stamp);
    const bool is_timed =
        GST_CLOCK_TIME_IS_VALID(stamp) && stamp > previous && stamp - previous <= GST_SECOND;
    const std::chrono::nanoseconds step(is_timed ? stamp - previous : usual_step_);

    // After a delay it carries on from now, and does not hurry to catch up.
    const Clock::time_point now = Clock::now();
    due_ = due_ ? std::max(*due_ + step, now) : now;
    std::this_thread::sleep_until(*due_);
    return GST_PAD_PROBE_OK;
  }

 private:
  GstClockTime usual_step_;
  GstClockTime previous_ = GST_CLOCK_TIME_NONE;
  std::optional<Clock::time_point> due_;
};

GstPadProbeReturn answer_as_live(GstPad* /*pad*/, GstPadProbeInfo* probed) {
  GstQuery* query = GST_PAD_PROBE_INFO_QUERY(probed);
  if (GST_QUERY_TYPE(query) != GST_QUERY_LATENCY) return GST_PAD_PROBE_OK;
  gst_query_set_latency(query, TRUE, 0, GST_CLOCK_TIME_NONE);
  return GST_PAD_PROBE_HANDLED;
}

}  // namespace

void pace_like_a_camera(GstElement* element, int fps) {
  add_probe(element, "sink", GST_PAD_PROBE_TYPE_BUFFER, Pacer(fps));
  add_probe(element, "src", GST_PAD_PROBE_TYPE_QUERY_UPSTREAM, answer_as_live);
}

}  // namespace satin
