#pragma once

#include <cstdint>
#include <optional>

#include "service/backoff.h"
#include "video/fault.h"
#include "video/frame_meter.h"

namespace satin {

/// When the camera is open. It touches no device and reads no clock.
///
///     idle --wanted--> starting --a frame--> streaming
///                        ^  | fault or silence  |
///                  retry |  v                   |
///                       waiting <---------------+
///
/// Every state returns to idle a moment after the camera stops being wanted.
class Lifecycle {
 public:
  enum class State { kIdle, kStarting, kStreaming, kWaiting };
  enum class Action { kNone, kOpen, kClose };

  /// `frames` counts all that the camera has ever given.
  Action advance(Clock::time_point now, bool is_wanted, std::uint64_t frames);

  /// The open camera has failed.
  Action fail(Clock::time_point now, const Fault& fault);

  /// What to open has changed. Opening anew includes closing.
  Action restart(Clock::time_point now);

  /// Frames of a run that is over are no sign of life from the next.
  void ignore_frames_up_to(std::uint64_t frames) { frames_ = frames; }

  [[nodiscard]] State state() const { return state_; }

  /// The last one, until frames flow again.
  [[nodiscard]] const std::optional<Fault>& fault() const { return fault_; }

 private:
  Action open(Clock::time_point now);
  [[nodiscard]] bool is_open() const {
    return state_ == State::kStarting || state_ == State::kStreaming;
  }

  State state_ = State::kIdle;
  std::optional<Fault> fault_;
  std::uint64_t frames_ = 0;
  Clock::time_point last_wanted_;
  Clock::time_point opened_;
  Clock::time_point deadline_;  // For the next frame or, while waiting, the next attempt.
  Backoff backoff_;
};

const char* name_of(Lifecycle::State state);

}  // namespace satin
