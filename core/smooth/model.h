// The trained state of the filter: a linear SVR for each step of range sigma.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "satin/smooth_settings.h"
#include "smooth/fixed_point.h"

namespace satin {

/// Evenly spaced grey levels, from 0 to 255 or just past it. A histogram has a bin at each, and a
/// tone curve is a straight line between them.
struct Knots {
  int spacing;

  bool operator==(const Knots&) const = default;

  [[nodiscard]] constexpr int count() const { return divide_up(255, spacing) + 1; }
};

/// Sixteen knots: a whole curve fits one byte shuffle.
inline constexpr Knots kCoarseKnots{17};
/// For the sigmas that are too small for those.
inline constexpr Knots kFineKnots{12};
inline constexpr int kMaxKnots = kFineKnots.count();

inline constexpr int kModelCount = 30;      ///< Range sigma 0.01 to 0.30.
inline constexpr int kFineModelCount = 10;  ///< Range sigma 0.01 to 0.10.

constexpr double sigma_of_model(double position) {
  return (position + 1) / 100;
}

/// Where a range sigma falls in a list of models. A fraction blends two neighbours.
constexpr float model_position(double sigma_r) {
  return static_cast<float>(sigma_r * 100) - 1;
}

/// The furthest, in knots, that one grey level can attract another.
inline constexpr int kMaxReach = 15;
inline constexpr int kMaxExponent = 5;
inline constexpr int kMaxFeatures = kMaxReach + 2;

/// The reach of a model's range kernel: 3.2 sigma.
constexpr int reach_of_model(int index, Knots knots) {
  return std::clamp(divide_up((index + 1) * 255 * 32, knots.spacing * 1000), 2, kMaxReach);
}

using Features = std::array<float, kMaxFeatures>;

/// Predicts the bilateral filter's change to a pixel, in code values, as weights . features.
/// It has no initialisers, so that it can live in a GPU's shared memory.
struct Model {
  /// The range kernel of the `histogram` features, by distance in knots. Not trained.
  std::array<float, kMaxReach + 1> falloff;
  Features weights;

  bool operator==(const Model&) const = default;
};

/// The settings that decide what a model's weights mean.
struct ModelKind {
  FeatureSet features = FeatureSet::kHistogram;
  int exponent = 0;  ///< 0 unless `features` is kPowers.

  bool operator==(const ModelKind&) const = default;

  static constexpr ModelKind of(const SmoothSettings& settings) {
    return {settings.features, settings.features == FeatureSet::kPowers ? settings.exponent : 0};
  }
};

struct ModelBank {
  ModelKind kind;
  std::array<Model, kModelCount> coarse{};
  /// A frame's histograms have one set of knots, so a frame whose largest sigma needs the fine
  /// knots uses these throughout. `powers` has none.
  std::array<Model, kFineModelCount> fine{};

  bool operator==(const ModelBank&) const = default;

  [[nodiscard]] constexpr Knots knots_for(double sigma_r) const {
    const bool small = model_position(sigma_r) < kFineModelCount - 1;
    return small && kind.features == FeatureSet::kHistogram ? kFineKnots : kCoarseKnots;
  }

  [[nodiscard]] constexpr std::span<const Model> models_for(Knots knots) const {
    return knots == kFineKnots ? std::span<const Model>(fine) : coarse;
  }
};

/// One model's place in a bank.
struct ModelSlot {
  Knots knots;
  int index;

  [[nodiscard]] Model& in(ModelBank& bank) const {
    return knots == kFineKnots ? bank.fine.at(index) : bank.coarse.at(index);
  }
  [[nodiscard]] const Model& in(const ModelBank& bank) const {
    return bank.models_for(knots)[index];
  }
};

/// Every place that a bank of this kind uses.
inline std::vector<ModelSlot> slots_of(ModelKind kind) {
  std::vector<ModelSlot> slots;
  for (int index = 0; index < kModelCount; ++index) {
    slots.push_back({kCoarseKnots, index});
    if (kind.features == FeatureSet::kHistogram && index < kFineModelCount) {
      slots.push_back({kFineKnots, index});
    }
  }
  return slots;
}

/// The model at a fractional position. Switching from one to the next would show as a contour.
constexpr Model blend_models(std::span<const Model> models, float position) {
  const int last = static_cast<int>(models.size()) - 1;
  const int below = std::min(static_cast<int>(position), last);
  const float fraction = position - static_cast<float>(below);
  const Model& above = models[std::min(below + 1, last)];
  const auto blend = [fraction](float from, float to) { return from + fraction * (to - from); };

  Model model = models[below];
  for (int i = 0; i <= kMaxReach; ++i) model.falloff[i] = blend(model.falloff[i], above.falloff[i]);
  for (int i = 0; i < kMaxFeatures; ++i) {
    model.weights[i] = blend(model.weights[i], above.weights[i]);
  }
  return model;
}

}  // namespace satin
