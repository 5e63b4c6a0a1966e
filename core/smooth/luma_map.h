// The paper's range-sigma map: sigma follows blurred brightness, and is sigma-r at its peak.
#pragma once

#include <algorithm>
#include <array>
#include <functional>

#include "smooth/grid.h"
#include "smooth/model.h"

namespace satin {

/// The map at one point, as a position among the models. `top` is sigma-r's position.
constexpr float luma_map_position(float brightness, float peak, float top) {
  return std::clamp(brightness * ((top + 1) / peak) - 1, 0.0F, top);
}

/// Follows the peak of blurred brightness from frame to frame. Taken afresh each frame, it would
/// let a lamp that enters one corner change the smoothing everywhere at once. So it moves at a
/// limited rate, unless the picture as a whole has changed: a cut, or a new exposure.
///
/// It judges that at a lattice of probes. Their verdicts are whole numbers that only need adding
/// up, so a GPU can weigh them all at once.
class PeakTracker {
 public:
  static constexpr int kProbesPerSide = 12;
  static constexpr int kProbes = kProbesPerSide * kProbesPerSide;

  enum { kLit, kJumped, kBrighter, kDarker, kSumOfChanges, kTallies };
  using Tally = std::array<int, kTallies>;

  bool operator==(const PeakTracker&) const = default;

  /// In code values, and never below 1.
  [[nodiscard]] constexpr float peak() const { return peak_; }

  /// `brightness(x, y)` gives blurred luma at a node, and `measured` is the largest of them.
  template <typename Brightness>
  void update(const Grid& grid, const Brightness& brightness, float measured, float seconds) {
    Tally total{};
    float darkest = 255;
    for (int probe = 0; probe < kProbes; ++probe) {
      const auto [x, y] = place_of(probe, grid);
      darkest = std::min(darkest, brightness(x, y));
      std::ranges::transform(total, weigh(probe, brightness(x, y)), total.begin(), std::plus());
    }
    settle(total, darkest, measured, seconds);
  }

  /// The node that a probe reads.
  static constexpr std::array<int, 2> place_of(int probe, const Grid& grid) {
    return {(2 * (probe % kProbesPerSide) + 1) * grid.x.cells / (2 * kProbesPerSide),
            (2 * (probe / kProbesPerSide) + 1) * grid.y.cells / (2 * kProbesPerSide)};
  }

  /// Takes in a probe's new brightness.
  constexpr Tally weigh(int probe, float brightness) {
    const float before = probes_[probe];
    probes_[probe] = brightness;
    // Black bars and unlit corners never change, and must not outvote the subject.
    const float lit = darkest_ + 2 + std::max(peak_ - darkest_, 0.0F) / 10;
    if (!has_begun_ || std::max(brightness, before) <= lit) return {};

    const float change = (brightness + 1) / (before + 1) - 1;
    if (change > kJump || change < 1 / (1 + kJump) - 1) return {1, 1};
    return {1, 0, change > kNoise ? 1 : 0, change < -kNoise ? 1 : 0,
            static_cast<int>(change * kQ15One)};
  }

  /// Moves the peak, once every probe is weighed. `darkest` is the least of them.
  constexpr void settle(const Tally& total, float darkest, float measured, float seconds) {
    const int steady = total[kLit] - total[kJumped];
    float peak = measured;
    if (steady > 0 && steady >= total[kJumped]) {
      // Motion makes some probes brighter and others darker. Exposure moves them all one way.
      const bool is_exposure = 4 * std::max(total[kBrighter], total[kDarker]) > 3 * steady;
      const float gain =
          1 + static_cast<float>(total[kSumOfChanges]) / static_cast<float>(steady * kQ15One);
      const float held = is_exposure ? peak_ * gain : peak_;
      const float slack = 1 + kRate * seconds;
      // A blown-out peak stays put as the exposure changes, so anything short of the gain is
      // plausible.
      if (measured < std::min(peak_, held) / slack) peak = held / slack;
      if (measured > std::max(peak_, held) * slack) peak = held * slack;
    }
    peak_ = std::max(peak, 1.0F);
    darkest_ = darkest;
    has_begun_ = true;
  }

 private:
  static constexpr float kRate = 0.35F;  // A factor of two takes two seconds.
  static constexpr float kJump = 0.25F;
  static constexpr float kNoise = 0.002F;

  std::array<float, kProbes> probes_{};
  float darkest_ = 0;
  float peak_ = 1;
  bool has_begun_ = false;
};

}  // namespace satin
