#include "support/filtering.h"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "smooth/cpu/cpu_backend.h"
#include "smooth/training/trainer.h"
#include "smooth/training/untrained.h"

namespace satin::test {

Picture filtered(Picture picture, const SmoothSettings& settings, const ModelBank& bank,
                 const MakeBackend& make_backend) {
  const Frame frame = picture.frame();
  const Grid grid = make_grid(frame.width, frame.height, settings.sigma_s);
  PeakTracker peak;
  make_backend({frame.format, grid, settings.threads})
      ->smooth(frame, make_recipe(settings, bank, 0), peak);
  return picture;
}

Picture filtered(Picture picture, const SmoothSettings& settings, const ModelBank& bank) {
  return filtered(std::move(picture), settings, bank, make_cpu_backend);
}

const ModelBank& trained_bank(ModelKind kind) {
  static std::map<int, ModelBank> by_exponent;
  if (!by_exponent.contains(kind.exponent)) {
    by_exponent[kind.exponent] =
        train(make_scene(320, 180).frame(), 0.02, untrained_bank(kind)).bank;
  }
  return by_exponent[kind.exponent];
}

Difference difference(const Picture& a, const Picture& b) {
  Difference result;
  for (std::size_t i = 0; i < a.bytes().size(); ++i) {
    const int distance = std::abs(a.bytes()[i] - b.bytes().at(i));
    result.largest = std::max(result.largest, distance);
    result.mean += distance;
  }
  result.mean /= static_cast<double>(a.bytes().size());
  return result;
}

}  // namespace satin::test
