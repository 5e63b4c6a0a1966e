#include "smooth/recipe.h"

#include <algorithm>
#include <cmath>

namespace satin {

Recipe make_recipe(const SmoothSettings& settings, const ModelBank& bank, float seconds) {
  const Knots knots = bank.knots_for(settings.sigma_r);
  const float top_position = model_position(settings.sigma_r);

  // Steps are as fine as the largest likely change allows, and at most one code value: any
  // coarser, and their rounding could shift a flat area.
  const double largest_change = std::max(3.3 * 255 * settings.sigma_r, 2.0 * knots.spacing);
  const double step = std::min(1.0, settings.strength * largest_change / kMaxCurveSteps);
  const int codes_per_step = std::max(1, static_cast<int>(kQ15One * step / knots.spacing));

  return {
      .kind = bank.kind,
      .knots = knots,
      .models = bank.models_for(knots).first(static_cast<std::size_t>(std::ceil(top_position)) + 1),
      .sigma_map = settings.sigma_map,
      .top_position = top_position,
      .steps_per_code =
          static_cast<float>(settings.strength * kQ15One / (codes_per_step * knots.spacing)),
      .codes_per_step = codes_per_step,
      .seconds = seconds,
  };
}

}  // namespace satin
