#pragma once

#include <gst/video/video.h>

#include <functional>
#include <optional>
#include <string>

#include "v4l2/modes.h"
#include "video/frame_meter.h"

namespace satin {

/// Asks the main thread to poll the outputs. Any thread may call it.
using Wake = std::function<void()>;

/// A place where apps get Satin's frames. One that cannot start throws from its constructor.
class Output {
 public:
  static constexpr std::chrono::milliseconds kLongestPatience{1000};
  /// While an app has just opened the output.
  static constexpr std::chrono::milliseconds kShortestPatience{40};

  struct State {
    bool is_watched = false;
    /// A reader may begin without a sign, so the next poll should come within this time.
    std::chrono::milliseconds patience = kLongestPatience;
    /// If set, this output is of no more use, and another must be made.
    std::optional<std::string> failure{};
  };

  Output() = default;
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  virtual ~Output() = default;

  /// Such as "/dev/video2, YUY2 1280x720".
  [[nodiscard]] virtual std::string describe() const = 0;

  /// False if it was made for another format, or a reader had locked one.
  [[nodiscard]] virtual bool has_format(const VideoFormat& format) const = 0;

  /// Whether making it anew would cut off a reader that cannot come back by itself.
  [[nodiscard]] virtual bool is_read_by_apps() const { return true; }

  /// On the main thread.
  virtual State poll(Clock::time_point now) = 0;

  /// On any one thread at a time. It neither waits for a reader nor throws.
  virtual void write(const GstVideoFrame& frame) = 0;

  /// Overwrites whatever frames a later reader could still get.
  virtual void wipe(const GstVideoFrame& /*placeholder*/) {}
};

}  // namespace satin
