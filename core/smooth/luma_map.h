// The paper's range-sigma map: sigma follows blurred brightness, and is sigma-r at its peak.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "smooth/grid.h"
#include "smooth/model.h"

namespace satin {

/// The map at one point, as a position among the models. `top` is sigma-r's position.
constexpr float luma_map_position(float brightness, float peak, float top) {
  return std::clamp(brightness * ((top + 1) / peak) - 1, 0.0F, top);
}

/// Follows the peak of blurred brightness from frame to frame. Taken afresh each frame, it would
/// let a lamp that enters one corner change the smoothing everywhere at once. So it glides, and
/// keeps pace only as far as most of the picture changes with it: a cut, a pan, a new exposure.
class PeakTracker {
 public:
  /// In code values, and never below 1.
  [[nodiscard]] constexpr float peak() const { return peak_; }

  /// `brightness(x, y)` gives blurred luma at a node, and `measured` is the largest of them.
  template <typename Brightness>
  void update(const Grid& grid, const Brightness& brightness, float measured, float seconds) {
    std::array<float, kProbes> changes{};
    for (int i = 0; i < kProbes; ++i) {
      const auto place = [](int step, const GridAxis& axis) {
        return (2 * step + 1) * axis.cells / (2 * kProbesPerSide);
      };
      const float now =
          1 + brightness(place(i % kProbesPerSide, grid.x), place(i / kProbesPerSide, grid.y));
      changes[i] = std::abs(now - probes_[i]) / std::max(now, probes_[i]);
      probes_[i] = now;
    }
    std::ranges::nth_element(changes, changes.begin() + kProbes / 2);
    const float pace = seconds / kGlideSeconds + changes[kProbes / 2] / kChangeOfACut;
    peak_ += std::min(pace, 1.0F) * (std::max(measured, 1.0F) - peak_);
  }

 private:
  static constexpr int kProbesPerSide = 8;
  static constexpr int kProbes = kProbesPerSide * kProbesPerSide;
  static constexpr float kGlideSeconds = 2;
  static constexpr float kChangeOfACut = 0.15F;

  std::array<float, kProbes> probes_{};  // Zero at first, so the first frame counts as a cut.
  float peak_ = 1;
};

}  // namespace satin
