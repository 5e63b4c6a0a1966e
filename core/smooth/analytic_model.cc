#include "smooth/analytic_model.h"

#include <algorithm>
#include <cmath>

#include "smooth/features.h"

namespace satin {

Model analytic_model(ModelSlot slot) {
  const double sigma = 255 * sigma_of_model(slot.index) / slot.knots.spacing;  // In knots.
  // The hat functions widen the kernel by a variance of 1/6, and it can be only so narrow.
  const double variance = std::max(sigma * sigma - 1.0 / 6, 0.25);
  // Below that, it smooths less instead.
  const double damping = sigma * sigma / (sigma * sigma + 0.1);

  Model model{};
  model.falloff[0] = 1;
  for (int distance = 1; distance <= reach_of_model(slot.index, slot.knots); ++distance) {
    // Flat on top, so that two adjacent knots count a flat area's mass alike.
    model.falloff[distance] =
        static_cast<float>(std::exp((1 - distance * distance) / (2 * variance)));
    model.weights[kTextureFeatures + distance - 1] = static_cast<float>(damping * distance);
  }
  return model;
}

}  // namespace satin
