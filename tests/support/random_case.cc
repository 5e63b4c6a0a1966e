#include "support/random_case.h"

#include <array>

namespace satin::test {

RandomCase make_random_case(unsigned seed) {
  std::mt19937 random(seed);
  const auto between = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  const auto one_of = [&](const auto& options) { return options[random() % options.size()]; };

  const SmoothSettings settings{
      .sigma_s = one_of(
          std::array{0.002, 0.01, 0.1, 0.1, between(20, 1000) / 1e4, between(20, 1000) / 1e4}),
      .sigma_r =
          one_of(std::array{0.01, 0.10, 0.30, between(10, 99) / 1e3, between(100, 300) / 1e3}),
      .sigma_map = one_of(std::array{SigmaMap::kUniform, SigmaMap::kLuma}),
      .strength = one_of(std::array{1.0, 0.7, between(1, 1000) / 1e3}),
      .features = between(0, 3) == 0 ? FeatureSet::kPowers : FeatureSet::kHistogram,
      .exponent = between(2, 5),
      .threads = between(1, 3)};

  const auto side = [&] {
    return one_of(std::array{between(1, 9), between(60, 70), between(10, 140), between(170, 300)});
  };
  const int width = side();
  const int height = side();
  const int padding = one_of(std::array{0, between(1, 70)});
  Picture picture(kPixelLayouts[seed % kPixelLayouts.size()].format, width, height, padding,
                  between(0, 63));
  picture.scramble(random);
  switch (between(0, 4)) {
    case 0:
      break;
    case 1:
      picture.paint([&](int, int) { return between(0, 1) * 255; });
      break;
    case 2:
      picture.paint([&](int x, int y) { return between(0, 200) == 0 ? between(0, 255) : x + y; });
      break;
    default:
      picture.paint(make_scene(width, height, seed));
  }
  return {seed, settings, picture};
}

std::ostream& operator<<(std::ostream& out, const RandomCase& test_case) {
  const Frame frame = test_case.picture.frame();
  out << "seed " << test_case.seed << ": " << layout_of(frame.format).name << ' ' << frame.width
      << 'x' << frame.height;
  for (const auto& setting : smooth_settings_table()) {
    out << ' ' << setting.key << '=' << setting.get(test_case.settings);
  }
  return out;
}

}  // namespace satin::test
