// The SVR's two feature vectors. Each describes one knot of a tone curve, from the blurred
// histogram around it. Training and the reference back end both use these definitions.
//
// Both are antisymmetric: whatever the weights, two adjacent knots pull on each other equally hard
// when they hold all the mass. So no model, however trained, can shift a flat area or band a ramp.
#pragma once

#include <array>

#include "smooth/grid.h"
#include "smooth/model.h"

namespace satin {

/// The Gaussian-weighted mass under each knot's hat function; about kFullMass in all.
using Histogram = std::array<float, kMaxKnots>;

/// Added to each denominator: a level with next to no mass nearby is left alone.
inline constexpr float kLeastMass = kFullMass * 1e-4F;

/// The `histogram` vector starts with this many texture features.
inline constexpr int kTextureFeatures = 2;
/// How much the mass two knots away counts against them.
inline constexpr float kTexturePenalty = 5;

/// Feature kTextureFeatures + d - 1 is the share of equation 1 that comes from d knots away. The
/// texture features repeat the nearest two, but fade as the histogram widens: with them the SVR
/// tells noise from detail at sigmas that are finer than the knots.
constexpr Features histogram_features(const Histogram& histogram, Knots knots, int knot,
                                      const Model& model) {
  const auto mass = [&](int offset) {
    const int bin = knot + offset;
    return bin >= 0 && bin < knots.count() ? histogram[bin] : 0.0F;
  };
  const auto pull = [&](int distance) {
    return static_cast<float>(knots.spacing) * (mass(distance) - mass(-distance));
  };

  float nearby = kLeastMass + mass(0);
  for (int distance = 1; distance <= kMaxReach; ++distance) {
    nearby += model.falloff[distance] * (mass(distance) + mass(-distance));
  }
  const float share = 1 / nearby;
  const float textured_share = 1 / (nearby + kTexturePenalty * (mass(2) + mass(-2)));

  Features features{pull(1) * textured_share, pull(2) * textured_share};
  for (int distance = 1; distance <= kMaxReach; ++distance) {
    features[kTextureFeatures + distance - 1] = model.falloff[distance] * pull(distance) * share;
  }
  return features;
}

/// A coarse knot's intensity, centred and scaled to -1..1 to keep its powers well apart.
constexpr float centred_intensity(int knot) {
  constexpr int kSpacing = kCoarseKnots.spacing;
  return static_cast<float>(knot * kSpacing) / 127.5F - 1;
}

/// Powers of intensity span two units where code values span 255.
inline constexpr float kCodesPerCentredUnit = 127.5F;

constexpr int power_feature_index(int low, int high) {
  return high * (high - 1) / 2 + low;
}

/// The paper's products of a power of intensity I and a blurred power G(I^n), in the pairs
/// I^low G(I^high) - I^high G(I^low). The blurred powers are the histogram's moments.
constexpr Features power_features(const Histogram& histogram, int knot, int exponent) {
  std::array<float, kMaxExponent + 1> moments{};
  constexpr int kBins = kCoarseKnots.count();
  for (int bin = 0; bin < kBins; ++bin) {
    float term = histogram[bin];
    for (float& moment : moments) {
      moment += term;
      term *= centred_intensity(bin);
    }
  }
  std::array<float, kMaxExponent + 1> powers{1};
  for (int n = 1; n <= kMaxExponent; ++n) powers[n] = powers[n - 1] * centred_intensity(knot);

  const float scale = kCodesPerCentredUnit / (moments[0] + kLeastMass);
  Features features{};
  for (int high = 1; high <= kMaxExponent; ++high) {
    for (int low = 0; low < high && high <= exponent; ++low) {
      features[power_feature_index(low, high)] =
          scale * (powers[low] * moments[high] - powers[high] * moments[low]);
    }
  }
  return features;
}

constexpr Features features_at(ModelKind kind, const Histogram& histogram, Knots knots, int knot,
                               const Model& model) {
  return kind.features == FeatureSet::kPowers ? power_features(histogram, knot, kind.exponent)
                                              : histogram_features(histogram, knots, knot, model);
}

/// The change that `model` predicts, in code values.
constexpr float predict(const Model& model, const Features& features) {
  float change = 0;
  for (int i = 0; i < kMaxFeatures; ++i) change += model.weights[i] * features[i];
  return change;
}

}  // namespace satin
