#include "outputs/pipeline_output.h"

#include <fmt/format.h>
#include <gst/app/gstappsrc.h>

#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>

#include "common/mapped_frame.h"
#include "video/frame_fitter.h"
#include "video/gstreamer.h"

namespace satin {
namespace {

// Time for a muxer to finish its file.
constexpr std::chrono::seconds kTimeToFinish{2};

/// A sink may block for good as it starts or stops, as one on a pipe does. So a thread of its own
/// does both, and keeps this alive for as long as that takes.
struct Run {
  Run(const std::string& description, Wake on_change)
      : wake(std::move(on_change)),
        pipeline(
            fmt::format(
                "appsrc name=satin-frames is-live=true format=time do-timestamp=true "
                "leaky-type=downstream max-buffers=2 max-bytes=0 ! videoscale ! videoconvert ! {}",
                description),
            [this](GstMessage* message) { hear(message); }),
        source(pipeline.element("satin-frames")) {}

  void hear(GstMessage* message) {
    const GstMessageType type = GST_MESSAGE_TYPE(message);
    if (type != GST_MESSAGE_ERROR && type != GST_MESSAGE_EOS) return;
    const std::scoped_lock lock(mutex);
    if (!failure)
      failure = type == GST_MESSAGE_ERROR ? error_text(message) : "the pipeline has ended";
    if (!is_closing) wake();
    changed.notify_all();
  }

  void play_until_closed() {
    pipeline.play();
    std::unique_lock lock(mutex);
    changed.wait(lock, [this] { return is_closing; });
    changed.wait_for(lock, kTimeToFinish, [this] { return failure.has_value(); });
  }

  Wake wake;
  std::mutex mutex;  // Guards the next two.
  std::optional<std::string> failure;
  bool is_closing = false;
  std::condition_variable changed;
  Pipeline pipeline;
  gst::Handle<GstElement> source;
};

class PipelineOutput final : public Output {
 public:
  PipelineOutput(const std::string& description, const VideoFormat& format, Wake wake)
      : info_(output_info(format.width, format.height)),
        run_(std::make_shared<Run>(description, std::move(wake))) {
    info_.fps_n = format.fps;
    const gst::Handle<GstCaps> caps(gst_video_info_to_caps(&info_));
    g_object_set(run_->source.get(), "caps", caps.get(), nullptr);

    std::packaged_task task([run = run_]() mutable {
      run->play_until_closed();
      run.reset();
    });
    stopped_ = task.get_future();
    std::thread(std::move(task)).detach();
  }

  ~PipelineOutput() override {
    gst_app_src_end_of_stream(GST_APP_SRC(run_->source.get()));
    {
      // Let go first, so that it is the other thread that stops the pipeline.
      Run& run = *run_;
      const std::scoped_lock lock(run.mutex);
      run_.reset();
      run.is_closing = true;
      run.changed.notify_all();
    }
    if (!is_stalled()) stopped_.wait_for(kTimeToFinish);
  }

  [[nodiscard]] std::string describe() const override {
    return fmt::format("YUY2 {}x{}{}", info_.width, info_.height,
                       is_stalled() ? "; it is taking no frames" : "");
  }

  [[nodiscard]] bool has_format(const VideoFormat& format) const override {
    return format == VideoFormat{info_.width, info_.height, info_.fps_n};
  }

  [[nodiscard]] bool is_read_by_apps() const override { return false; }

  State poll(Clock::time_point /*now*/) override {
    const std::scoped_lock lock(run_->mutex);
    return {.is_watched = true, .failure = run_->failure};
  }

  void write(const GstVideoFrame& frame) override {
    gst::Handle<GstBuffer> buffer = to_buffer(frame);
    buffer->duration = GST_SECOND / info_.fps_n;
    GstAppSrc* source = GST_APP_SRC(run_->source.get());
    frames_unread_ =
        gst_app_src_get_current_level_buffers(source) > 0 || GST_STATE(source) < GST_STATE_PAUSED
            ? frames_unread_ + 1
            : 0;
    gst_app_src_push_buffer(source, buffer.release());
  }

 private:
  gst::Handle<GstBuffer> to_buffer(const GstVideoFrame& frame) {
    if (frame.buffer && has_same_layout(frame.info, info_) &&
        gst_buffer_get_size(frame.buffer) == info_.size) {
      return gst::Handle<GstBuffer>(
          gst_buffer_copy_region(frame.buffer, GST_BUFFER_COPY_MEMORY, 0, info_.size));
    }
    gst::Handle<GstBuffer> buffer(gst_buffer_new_allocate(nullptr, info_.size, nullptr));
    if (gst::MappedFrame copy(info_, buffer.get(), GST_MAP_WRITE); copy)
      fitter_.fit(frame, *copy.get());
    return buffer;
  }

  [[nodiscard]] bool is_stalled() const { return frames_unread_ > info_.fps_n; }

  GstVideoInfo info_;
  std::atomic<int> frames_unread_ = 0;
  FrameFitter fitter_;
  std::shared_ptr<Run> run_;
  std::future<void> stopped_;
};

}  // namespace

std::unique_ptr<Output> open_pipeline(const std::string& description, const VideoFormat& format,
                                      Wake wake) {
  return std::make_unique<PipelineOutput>(description, format, std::move(wake));
}

}  // namespace satin
