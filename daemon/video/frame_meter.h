#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <mutex>

namespace satin {

using Clock = std::chrono::steady_clock;

/// Counts and times the camera's frames. Any thread may use it.
class FrameMeter {
 public:
  struct Reading {
    std::uint64_t written = 0;
    std::uint64_t late = 0;
    std::uint64_t corrupt = 0;
    double fps = 0;  ///< Over the last two seconds.
    /// From arrival to written, over the last frames.
    double mean_ms = 0;
    double p99_ms = 0;
  };

  void count_written(Clock::time_point arrived, Clock::time_point now);
  void count_late();
  void count_corrupt();

  [[nodiscard]] std::uint64_t written() const;
  [[nodiscard]] Reading read(Clock::time_point now) const;

 private:
  static constexpr std::size_t kRemembered = 512;

  mutable std::mutex mutex_;
  Reading counts_;
  std::array<Clock::time_point, kRemembered> written_at_{};
  std::array<double, kRemembered> milliseconds_{};
};

}  // namespace satin
