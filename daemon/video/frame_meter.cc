#include "video/frame_meter.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace satin {

void FrameMeter::count_written(Clock::time_point arrived, Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  const std::size_t slot = counts_.written++ % kRemembered;
  written_at_.at(slot) = now;
  milliseconds_.at(slot) = std::chrono::duration<double, std::milli>(now - arrived).count();
}

void FrameMeter::count_late() {
  const std::scoped_lock lock(mutex_);
  ++counts_.late;
}

void FrameMeter::count_corrupt() {
  const std::scoped_lock lock(mutex_);
  ++counts_.corrupt;
}

std::uint64_t FrameMeter::written() const {
  const std::scoped_lock lock(mutex_);
  return counts_.written;
}

FrameMeter::Reading FrameMeter::read(Clock::time_point now) const {
  std::unique_lock lock(mutex_);
  Reading reading = counts_;
  auto written_at = written_at_;
  auto milliseconds = milliseconds_;
  lock.unlock();

  const std::size_t count = std::min<std::uint64_t>(reading.written, kRemembered);
  const auto is_recent = [now](Clock::time_point time) {
    return now - time < std::chrono::seconds(2);
  };
  const std::span recent(written_at.begin(),
                         std::partition(written_at.begin(), written_at.begin() + count, is_recent));
  if (recent.size() < 2) return reading;

  const auto [first, last] = std::ranges::minmax(recent);
  reading.fps =
      static_cast<double>(recent.size() - 1) / std::chrono::duration<double>(last - first).count();
  const std::span times = std::span(milliseconds).first(count);
  reading.mean_ms = std::reduce(times.begin(), times.end()) / static_cast<double>(count);
  const auto percentile = times.begin() + static_cast<std::ptrdiff_t>(count * 99 / 100);
  std::ranges::nth_element(times, percentile);
  reading.p99_ms = *percentile;
  return reading;
}

}  // namespace satin
