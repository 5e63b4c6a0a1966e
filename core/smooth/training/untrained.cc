#include "smooth/training/untrained.h"

#include <algorithm>
#include <cmath>

#include "smooth/training/regression.h"
#include "smooth/training/synthetic.h"

namespace satin {
namespace {

/// Equation 1 of the paper, with every pixel moved to the knots around it.
Model analytic_model(ModelSlot slot) {
  const double sigma = 255 * sigma_of_model(slot.index) / slot.knots.spacing;  // In knots.
  // The hat functions widen the kernel by a variance of 1/6, and it can be only so narrow.
  const double variance = std::max(sigma * sigma - 1.0 / 6, 0.25);
  // Below that, it smooths less instead.
  const double damping = sigma * sigma / (sigma * sigma + 0.1);

  Model model;
  model.falloff[0] = 1;
  for (int distance = 1; distance <= reach_of_model(slot.index, slot.knots); ++distance) {
    // Flat on top, so that two adjacent knots count a flat area's mass alike.
    model.falloff[distance] =
        static_cast<float>(std::exp((1 - distance * distance) / (2 * variance)));
    model.weights[kTextureFeatures + distance - 1] = static_cast<float>(damping * distance);
  }
  return model;
}

}  // namespace

ModelBank untrained_bank(ModelKind kind) {
  ModelBank bank{.kind = kind};
  if (kind.features == FeatureSet::kHistogram) {
    for (const ModelSlot slot : slots_of(kind)) slot.in(bank) = analytic_model(slot);
    return bank;
  }

  // Powers have no closed form.
  const std::vector<Neighbourhood> synthetic = synthetic_neighbourhoods(512);
  for (const ModelSlot slot : slots_of(kind)) {
    slot.in(bank).weights = fit_least_squares(make_examples(synthetic, bank, slot));
  }
  return bank;
}

}  // namespace satin
