#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <variant>

#include "video/camera_reader.h"
#include "video/effect_chain.h"
#include "video/fault.h"
#include "video/frame_meter.h"
#include "video/gstreamer.h"
#include "video/owned_frame.h"

namespace satin {

struct CameraInput {
  std::filesystem::path device;
  v4l2::Mode mode;
};

struct FileInput {
  std::filesystem::path path;
};

struct PipelineInput {
  std::string description;
};

using Input = std::variant<CameraInput, FileInput, PipelineInput>;

/// One run of a source, through the effects, to frames as output_info() describes them, and no
/// larger than the format. A frame that is still waiting when the next arrives is dropped. Starting
/// and stopping may block.
class Capture {
 public:
  /// These are called on GStreamer's threads.
  struct Listener {
    std::function<bool(const GstVideoFrame&)> frame;  ///< Returns whether it was written.
    std::function<void(const Fault&, const std::string& effect)> failed;
    std::function<void()> ended;
  };

  /// Throws Fault for a camera that does not start, and std::runtime_error for a bad description.
  Capture(const Input& input, const VideoFormat& format, EffectChain& effects, FrameMeter& meter,
          Listener listener);

  /// Back to the start, if the source can seek.
  [[nodiscard]] bool rewind() const;

 private:
  struct Arrival {
    GstClockTime stamp = GST_CLOCK_TIME_NONE;
    Clock::time_point time;
  };

  void hear(GstMessage* message) const;
  void guard_decoder(GstElement* element);
  void watch_queue();
  void watch_sink();
  void deliver(GstBuffer* buffer);
  [[nodiscard]] Clock::time_point arrival_of(const GstBuffer* buffer);

  FrameMeter& meter_;
  Listener listener_;

  std::mutex arrivals_mutex_;
  std::array<Arrival, 4> arrivals_;  // Newest first.

  GstVideoInfo info_{};  // This and the next are the delivering thread's.
  std::optional<OwnedFrame> recoloured_;

  // Last, so that they stop first.
  Pipeline pipeline_;
  std::optional<CameraReader> camera_;
};

}  // namespace satin
