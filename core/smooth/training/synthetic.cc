#include "smooth/training/synthetic.h"

#include <array>
#include <cmath>
#include <random>

#include "frame/luma.h"

namespace satin {

std::vector<Neighbourhood> synthetic_neighbourhoods(int count) {
  std::minstd_rand random;  // NOLINT(cert-msc*): the same set every time is the point.
  // The standard distributions differ between libraries.
  const auto uniform = [&random](double low, double high) {
    return low + (high - low) * static_cast<double>(random()) / std::minstd_rand::modulus;
  };

  std::vector<Neighbourhood> all(count);
  for (int i = 0; i < count; ++i) {
    Neighbourhood& around = all[i];
    around.centre = i * 256 / count;

    // The pixel's own surface, a shade of it, and something else across an edge.
    const double spread = std::exp(uniform(0, 2.5));
    const double own = around.centre + spread * uniform(-1.5, 1.5);
    const double shade_level = own + uniform(-45, 45);
    const double other = uniform(0, 255);
    const double shade_share = 0.5 * std::pow(uniform(0, 1), 2);
    const double other_share = 0.45 * std::pow(uniform(0, 1), 4);

    const auto add_surface = [&](double level, double share) {
      constexpr std::array kBinomial{1, 4, 6, 4, 1};
      for (int step = -2; step <= 2; ++step) {
        const auto bin = clamp_to_byte(static_cast<int>(std::lround(level + step * spread)));
        around.shares[bin] += static_cast<float>(share * kBinomial[step + 2] / 16);
      }
    };
    add_surface(own, 1 - shade_share - other_share);
    add_surface(shade_level, shade_share);
    add_surface(other, other_share);
  }
  return all;
}

}  // namespace satin
