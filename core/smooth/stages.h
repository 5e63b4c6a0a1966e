// The arithmetic of one sample, one cell and one pixel. The reference and CUDA back ends are loops
// over these. Like all that they call, they are constexpr so that they compile for a GPU as they
// are.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "frame/luma.h"
#include "smooth/features.h"
#include "smooth/recipe.h"

namespace satin {

/// A grey level between two knots. The shares add up to their spacing.
struct KnotShares {
  int knot;
  int below;
  int above;
};

constexpr KnotShares share_between_knots(int luma, Knots knots) {
  const int knot = luma / knots.spacing;
  const int past = luma - knot * knots.spacing;
  return {knot, knots.spacing - past, past};
}

constexpr int round_to_even(float value) {
  return static_cast<int>(std::rint(value));
}

/// A cell's sum of luma, brought to the scale of the blur.
constexpr int scale_brightness(int sum, const Grid& grid) {
  return round_to_even(static_cast<float>(sum) * grid.brightness_gain());
}

/// From the blurred sums of luma and of white.
constexpr float node_brightness(int luma, int white) {
  return static_cast<float>(255 * luma) / static_cast<float>(std::max(white, 1));
}

/// One node's blur along an axis. `cell(tap)` is zero outside the frame.
template <typename Cells>
constexpr int blur_taps(const GridAxis& axis, const Cells& cell) {
  int sum = 0;
  for (int tap = 0; tap < axis.tap_count; ++tap) sum += multiply_q15(cell(tap), axis.taps[tap]);
  return sum;
}

/// A node's tone curve at one knot.
constexpr int curve_steps(const Recipe& recipe, const Histogram& histogram, int knot,
                          const Model& model) {
  const Features features = features_at(recipe.kind, histogram, recipe.knots, knot, model);
  const float limit = kMaxCurveSteps;
  return round_to_even(std::clamp(recipe.steps_per_code * predict(model, features), -limit, limit));
}

/// Moves a pixel by the blend of the four curves around it. `steps(right, down, knot)` reads one of
/// them; `across` and `down` are the pixel's GridAxis::fraction().
template <typename Curves>
constexpr std::uint8_t filter_luma(int luma, int across, int down, const Recipe& recipe,
                                   const Curves& steps) {
  const KnotShares shares = share_between_knots(luma, recipe.knots);
  const auto at_node = [&](int x, int y) {
    return shares.below * steps(x, y, shares.knot) + shares.above * steps(x, y, shares.knot + 1);
  };
  const int above = lerp_q15(at_node(0, 0), at_node(1, 0), across);
  const int below = lerp_q15(at_node(0, 1), at_node(1, 1), across);
  return clamp_to_byte(luma + multiply_q15(lerp_q15(above, below, down), recipe.codes_per_step));
}

}  // namespace satin
