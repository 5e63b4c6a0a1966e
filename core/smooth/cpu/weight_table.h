#pragma once

#include <array>

#include "smooth/cpu/rows.h"
#include "smooth/recipe.h"

namespace satin::cpu {

/// A recipe's models, turned so that each node of a vector can fetch its own with a permute.
struct WeightTable {
  /// One parameter across the models.
  struct alignas(kVectorBytes) Column {
    static constexpr int kLength = round_up(kModelCount, kVectorBytes / sizeof(float));
    std::array<float, kLength> value{};
    std::array<float, kLength> rise{};  ///< To the next model's value.
  };

  /// Weights are multiplied by `recipe.steps_per_code`.
  void fill(const Recipe& recipe) {
    kind = recipe.kind;
    knots = recipe.knots;
    models = static_cast<int>(recipe.models.size());
    const auto fill_column = [&](Column& column, const auto& parameter) {
      for (int i = 0; i < models; ++i) {
        column.value[i] = parameter(recipe.models[i]);
        column.rise[i] = parameter(recipe.models[std::min(i + 1, models - 1)]) - column.value[i];
      }
    };
    for (int i = 0; i <= kMaxReach; ++i) {
      fill_column(falloff[i], [i](const Model& model) { return model.falloff[i]; });
    }
    for (int i = 0; i < kMaxFeatures; ++i) {
      fill_column(weights[i],
                  [&](const Model& model) { return recipe.steps_per_code * model.weights[i]; });
    }
  }

  std::array<Column, kMaxReach + 1> falloff;
  std::array<Column, kMaxFeatures> weights;
  ModelKind kind;
  Knots knots = kCoarseKnots;
  int models = 0;
};

}  // namespace satin::cpu
