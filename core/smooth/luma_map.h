// The paper's range-sigma map: sigma follows blurred brightness, and is sigma-r at its peak.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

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
class PeakTracker {
 public:
  /// In code values, and never below 1.
  [[nodiscard]] constexpr float peak() const { return peak_; }

  /// `brightness(x, y)` gives blurred luma at a node, and `measured` is the largest of them.
  template <typename Brightness>
  void update(const Grid& grid, const Brightness& brightness, float measured, float seconds) {
    const auto place = [](int step, const GridAxis& axis) {
      return (2 * step + 1) * axis.cells / (2 * kProbesPerSide);
    };
    Probes probes{};
    for (int i = 0; i < kProbes; ++i) {
      probes[i] =
          1 + brightness(place(i % kProbesPerSide, grid.x), place(i / kProbesPerSide, grid.y));
    }
    const std::optional<float> gain = exposure_gain(probes);
    const float held = gain ? peak_ * *gain : measured;
    const float slack = std::exp(kRate * std::min(seconds, kLongestStep));
    // A blown-out peak stays put as the exposure changes, so anything short of the gain is
    // plausible.
    const bool is_plausible =
        measured >= std::min(peak_, held) / slack && measured <= std::max(peak_, held) * slack;
    peak_ =
        std::max(is_plausible ? measured : std::clamp(measured, held / slack, held * slack), 1.0F);
    probes_ = probes;
  }

 private:
  static constexpr int kProbesPerSide = 12;
  static constexpr int kProbes = kProbesPerSide * kProbesPerSide;
  using Probes = std::array<float, kProbes>;

  static constexpr float kRate = 0.35F;  // A factor of two takes two seconds.
  static constexpr float kLongestStep = 60;
  static constexpr float kChangeOfACut = 0.25F;

  /// How much brighter the whole picture has become. Nothing if it is another picture.
  [[nodiscard]] std::optional<float> exposure_gain(const Probes& now) const {
    // Black bars and unlit corners never change, and must not outvote the subject.
    const float darkest = *std::ranges::min_element(probes_);
    if (darkest == 0) return std::nullopt;
    const float lit = darkest + 2 + std::max(peak_ - darkest, 0.0F) / 10;
    Probes changes{};
    int count = 0;
    for (int i = 0; i < kProbes; ++i) {
      if (std::max(now[i], probes_[i]) > lit) changes[count++] = now[i] / probes_[i];
    }
    if (count == 0) return std::nullopt;

    std::sort(changes.begin(), changes.begin() + count);
    const auto is_large = [](float change) {
      return std::max(change, 1 / change) > 1 + kChangeOfACut;
    };
    if (2 * std::count_if(changes.begin(), changes.begin() + count, is_large) > count)
      return std::nullopt;
    // Motion makes some probes brighter and others darker. Exposure moves them all one way.
    const bool is_unanimous = changes[count / 4] > 1 || changes[count * 3 / 4] < 1;
    return is_unanimous ? changes[count / 2] : 1;
  }

  Probes probes_{};  // Zero only before the first frame.
  float peak_ = 1;
};

}  // namespace satin
