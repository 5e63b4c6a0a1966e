#pragma once

#include <gst/video/video.h>

#include <functional>
#include <optional>
#include <string>

#include "video/frame_meter.h"

namespace satin {

/// Asks the main thread to poll the outputs. Any thread may call it.
using Wake = std::function<void()>;

/// A place where apps get Satin's frames. One that cannot start throws from its constructor.
class Output {
 public:
  struct State {
    bool is_watched = false;
    /// A reader may begin without a sign, so the next poll should come soon.
    bool expects_reader = false;
    /// If set, this output is of no more use, and another must be made.
    std::optional<std::string> failure{};
  };

  Output() = default;
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  virtual ~Output() = default;

  /// Such as "/dev/video2, YUY2 1280x720".
  [[nodiscard]] virtual std::string describe() const = 0;

  /// On the main thread.
  virtual State poll(Clock::time_point now) = 0;

  /// On any one thread at a time. It neither waits for a reader nor throws.
  virtual void write(const GstVideoFrame& frame) = 0;

  /// Overwrites whatever frames a later reader could still get.
  virtual void wipe(const GstVideoFrame& /*placeholder*/) {}
};

}  // namespace satin
