#include "outputs/pipewire_output.h"

#include <fmt/format.h>
#include <pipewire/pipewire.h>
#include <spa/buffer/meta.h>
#include <spa/utils/result.h>

#include <mutex>

#include "outputs/pipewire_formats.h"
#include "video/frame_fitter.h"
#include "video/owned_frame.h"

namespace satin {
namespace {

/// Keeps PipeWire's thread out of its objects, and out of the callbacks below.
struct LoopLock {
  void lock() const { pw_thread_loop_lock(loop); }
  void unlock() const { pw_thread_loop_unlock(loop); }

  pw_thread_loop* loop;
};

struct PodSpace {
  PodSpace() { spa_pod_builder_init(&builder, bytes.data(), bytes.size()); }

  alignas(8) std::array<std::uint8_t, 1024> bytes{};
  spa_pod_builder builder{};
};

/// A stream that drives its own graph: a frame goes out as soon as it is written.
class PipeWireOutput final : public Output {
 public:
  PipeWireOutput(pw_thread_loop* loop, pw_context* context, const VideoFormat& format, Wake wake)
      : format_(format), loop_{loop}, wake_(std::move(wake)) {
    const std::scoped_lock lock(loop_);
    core_ = pw_context_connect(context, nullptr, 0);
    if (!core_) throw std::runtime_error("PipeWire is not running");

    // clang-format off
    stream_ = pw_stream_new(core_, "Satin", pw_properties_new(
        PW_KEY_MEDIA_CLASS, "Video/Source",
        PW_KEY_MEDIA_TYPE, "Video",
        PW_KEY_MEDIA_ROLE, "Camera",
        PW_KEY_NODE_NAME, "satin",
        PW_KEY_NODE_DESCRIPTION, "Satin",
        PW_KEY_NODE_NICK, "Satin",
        nullptr));
    // clang-format on
    if (!stream_) {
      state_.failure = "cannot make a PipeWire stream";
      return;
    }
    events_.version = PW_VERSION_STREAM_EVENTS;
    events_.state_changed = [](void* self, pw_stream_state, pw_stream_state state,
                               const char* error) {
      static_cast<PipeWireOutput*>(self)->change_state(state, error);
    };
    events_.param_changed = [](void* self, std::uint32_t id, const spa_pod* param) {
      if (id == SPA_PARAM_Format) static_cast<PipeWireOutput*>(self)->change_format(param);
    };
    pw_stream_add_listener(stream_, &listener_, &events_, this);

    PodSpace space;
    auto formats = offer_formats(space.builder, format);
    const auto flags =
        static_cast<pw_stream_flags>(PW_STREAM_FLAG_DRIVER | PW_STREAM_FLAG_MAP_BUFFERS);
    const int result = pw_stream_connect(stream_, PW_DIRECTION_OUTPUT, PW_ID_ANY, flags,
                                         formats.data(), formats.size());
    if (result < 0)
      state_.failure = fmt::format("cannot offer a PipeWire camera: {}", spa_strerror(result));
  }

  ~PipeWireOutput() override {
    const std::scoped_lock lock(loop_);
    if (stream_) {
      spa_hook_remove(&listener_);
      pw_stream_destroy(stream_);
    }
    pw_core_disconnect(core_);
  }

  [[nodiscard]] std::string describe() const override { return "node satin"; }

  [[nodiscard]] bool has_format(const VideoFormat& format) const override {
    return format == format_;
  }

  State poll(Clock::time_point /*now*/) override {
    const std::scoped_lock lock(loop_);
    return state_;
  }

  void write(const GstVideoFrame& frame) override {
    const std::scoped_lock lock(loop_);
    pw_buffer* buffer = state_.is_watched && info_ ? pw_stream_dequeue_buffer(stream_) : nullptr;
    if (!buffer) return;  // A consumer that holds every buffer misses this frame.

    spa_data& data = buffer->buffer->datas[0];
    *data.chunk = {};
    if (data.data && data.maxsize >= info_->size) {
      GstVideoFrame target = frame_over(*info_, data.data);
      fitter_.fit(frame, target);
      data.chunk->size = static_cast<std::uint32_t>(info_->size);
      data.chunk->stride = info_->stride[0];
    }
    if (void* header =
            spa_buffer_find_meta_data(buffer->buffer, SPA_META_Header, sizeof(spa_meta_header))) {
      *static_cast<spa_meta_header*>(header) = {
          .flags = 0,
          .offset = 0,
          .pts = Clock::now().time_since_epoch() / std::chrono::nanoseconds(1),
          .dts_offset = 0,
          .seq = sequence_++};
    }
    pw_stream_queue_buffer(stream_, buffer);
    pw_stream_trigger_process(stream_);
  }

 private:
  void change_state(pw_stream_state state, const char* error) {
    // What the last consumer left unread must not reach the next.
    if (state_.is_watched && state == PW_STREAM_STATE_PAUSED) pw_stream_flush(stream_, false);
    state_.is_watched = state == PW_STREAM_STATE_STREAMING;
    if (state == PW_STREAM_STATE_ERROR || state == PW_STREAM_STATE_UNCONNECTED) {
      state_.failure = fmt::format("lost PipeWire: {}", error ? error : "it has stopped");
    }
    wake_();
  }

  void change_format(const spa_pod* format) {
    info_ = parse_format(format);
    if (!info_) return;
    PodSpace space;
    auto params = describe_buffers(space.builder, *info_);
    pw_stream_update_params(stream_, params.data(), params.size());
  }

  VideoFormat format_;
  LoopLock loop_;  // Guards all the rest.
  Wake wake_;
  pw_core* core_ = nullptr;
  pw_stream* stream_ = nullptr;
  pw_stream_events events_{};
  spa_hook listener_{};
  State state_;
  std::optional<GstVideoInfo> info_;
  FrameFitter fitter_;
  std::uint64_t sequence_ = 0;
};

pw_thread_loop* make_loop() {
  pw_init(nullptr, nullptr);
  return pw_thread_loop_new("satin-pipewire", nullptr);
}

}  // namespace

PipeWire::PipeWire()
    : loop_(make_loop(), pw_thread_loop_destroy),
      context_(loop_ ? pw_context_new(pw_thread_loop_get_loop(loop_.get()), nullptr, 0) : nullptr,
               pw_context_destroy) {
  if (!context_ || pw_thread_loop_start(loop_.get()) < 0)
    throw std::runtime_error("PipeWire is not installed");
}

PipeWire::~PipeWire() {
  pw_thread_loop_stop(loop_.get());
}

std::unique_ptr<Output> PipeWire::open_camera(const VideoFormat& format, Wake wake) {
  return std::make_unique<PipeWireOutput>(loop_.get(), context_.get(), format, std::move(wake));
}

}  // namespace satin
