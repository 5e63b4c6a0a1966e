#pragma once

#include <algorithm>
#include <chrono>
#include <utility>

namespace satin {

/// The waits between attempts at something that keeps failing.
class Backoff {
 public:
  std::chrono::milliseconds next() { return std::exchange(wait_, std::min(2 * wait_, kLongest)); }
  void reset() { wait_ = kShortest; }

  /// What has worked for this long starts afresh.
  static constexpr std::chrono::seconds kProvenAfter{5};

 private:
  static constexpr std::chrono::milliseconds kShortest{250};
  static constexpr std::chrono::milliseconds kLongest{3000};

  std::chrono::milliseconds wait_ = kShortest;
};

}  // namespace satin
