#include "smooth/training/examples.h"

#include <algorithm>
#include <cmath>

namespace satin {

Example make_example(const Neighbourhood& around, const ModelBank& bank, ModelSlot slot) {
  const Histogram histogram = around.histogram(slot.knots);
  const int knot = std::min(around.centre / slot.knots.spacing, slot.knots.count() - 2);
  const float fraction = static_cast<float>(around.centre - knot * slot.knots.spacing) /
                         static_cast<float>(slot.knots.spacing);
  const Features below = features_at(bank.kind, histogram, slot.knots, knot, slot.in(bank));
  const Features above = features_at(bank.kind, histogram, slot.knots, knot + 1, slot.in(bank));

  Example example{.change = around.exact_change(sigma_of_model(slot.index))};
  for (int i = 0; i < kMaxFeatures; ++i) {
    example.features[i] = below[i] + fraction * (above[i] - below[i]);
  }
  return example;
}

std::vector<Example> make_examples(std::span<const Neighbourhood> neighbourhoods,
                                   const ModelBank& bank, ModelSlot slot) {
  std::vector<Example> examples;
  examples.reserve(neighbourhoods.size());
  for (const Neighbourhood& around : neighbourhoods) {
    examples.push_back(make_example(around, bank, slot));
  }
  return examples;
}

double error_of(const Model& model, const Example& example) {
  return predict(model, example.features) - example.change;
}

double misfit(const ModelBank& bank, const Neighbourhood& around) {
  constexpr std::array kProbes{ModelSlot{kCoarseKnots, 3}, ModelSlot{kCoarseKnots, 7}};
  constexpr double kRoundingError = 1.0 / 12;
  double sum = 0;
  for (const ModelSlot slot : kProbes) {
    sum += std::pow(error_of(slot.in(bank), make_example(around, bank, slot)), 2);
  }
  return sum / kProbes.size() + kRoundingError;
}

double to_psnr(double squared_error) {
  constexpr double kPerfect = 99;
  return squared_error > 0 ? std::min(10 * std::log10(255 * 255 / squared_error), kPerfect)
                           : kPerfect;
}

}  // namespace satin
