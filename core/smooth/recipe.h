#pragma once

#include <span>

#include "satin/smooth_settings.h"
#include "smooth/model.h"

namespace satin {

/// A tone curve holds a change for each knot, in steps that fit a signed byte.
inline constexpr int kMaxCurveSteps = 127;

/// All that a back end needs to know to filter one frame.
struct Recipe {
  ModelKind kind;
  Knots knots = kCoarseKnots;
  std::span<const Model> models;  ///< From the smallest sigma to the first at or above sigma-r.
  SigmaMap sigma_map = SigmaMap::kUniform;
  float top_position = 0;    ///< Sigma-r among `models`.
  float steps_per_code = 0;  ///< From a predicted change to curve steps; includes the strength.
  int codes_per_step = 0;    ///< From curve steps times the knot spacing to code values, in Q15.
  float seconds = 0;         ///< Stream time since the previous frame.
};

/// The recipe borrows from `bank`.
Recipe make_recipe(const SmoothSettings& settings, const ModelBank& bank, float seconds);

}  // namespace satin
