#include "smooth/training/neighbourhood.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace satin {

double Neighbourhood::exact_change(double sigma_r) const {
  const auto falloff = static_cast<float>(-0.5 / std::pow(255 * sigma_r, 2));
  double pull = 0;
  double total = 0;
  for (int level = 0; level < 256; ++level) {
    const auto distance = static_cast<float>(level - centre);
    const float exponent = falloff * distance * distance;
    if (shares[level] == 0 || exponent < -40) continue;
    const double weight = shares[level] * std::exp(exponent);
    pull += weight * distance;
    total += weight;
  }
  return total > 0 ? pull / total : 0;
}

float Neighbourhood::mean() const {
  float sum = 0;
  for (int level = 0; level < 256; ++level) sum += shares[level] * static_cast<float>(level);
  return sum;
}

Histogram Neighbourhood::histogram(Knots knots) const {
  Histogram masses{};
  const float gain = kFullMass / static_cast<float>(knots.spacing);
  for (int level = 0; level < 256; ++level) {
    if (shares[level] == 0) continue;
    const int knot = level / knots.spacing;
    const int past = level % knots.spacing;
    masses[knot] += gain * shares[level] * static_cast<float>(knots.spacing - past);
    masses[knot + 1] += gain * shares[level] * static_cast<float>(past);
  }
  return masses;
}

Point scattered_point(std::uint64_t index, int width, int height) {
  // The R2 sequence: steps of 1/p and 1/p^2, for the plastic number p, as 64-bit fractions.
  const auto along = [index](std::uint64_t step, int length) {
    return static_cast<int>((((index + 1) * step) >> 32) * length >> 32);
  };
  return {along(0xC13FA9A902A6328F, width), along(0x91E10DA5C79E7B1C, height)};
}

NeighbourhoodReader::NeighbourhoodReader(const Frame& picture, double sigma, int max_pixels)
    : picture_(picture),
      radius_(static_cast<int>(std::ceil(3.5 * sigma))),
      column_step_(divide_up((2 * radius_ + 1) * (2 * radius_ + 1), max_pixels)) {
  for (int offset = -radius_; offset <= radius_; ++offset) {
    const double exponent = -0.5 * std::pow(offset / sigma, 2);
    if (exponent > -30) gaussian_.at(radius_ + offset) = static_cast<float>(std::exp(exponent));
  }
}

Neighbourhood NeighbourhoodReader::at(Point point) const {
  const int left = std::max(-radius_, -point.x);
  const int right = std::min(radius_, picture_.width - 1 - point.x);
  const int top = std::max(-radius_, -point.y);
  const int bottom = std::min(radius_, picture_.height - 1 - point.y);
  const float* gaussian = &gaussian_[radius_];

  // Neighbours tend to share a level, and would queue up behind one running sum.
  constexpr unsigned kSums = 4;
  std::array<std::array<float, 256>, kSums> sums{};
  unsigned turn = 0;
  for (int dy = top; dy <= bottom; ++dy) {
    const std::uint8_t* row = picture_.planes[0].row(point.y + dy) + point.x;
    // Each row starts a golden-ratio step further on, so that the thinning has no direction.
    const auto stagger = static_cast<std::uint64_t>(static_cast<std::uint32_t>(dy) * 0x9E3779B9U);
    const int column = static_cast<int>(stagger * column_step_ >> 32);
    for (int dx = left + (column - left) % column_step_; dx <= right; dx += column_step_) {
      sums[turn++ % kSums][row[dx]] += gaussian[dy] * gaussian[dx];
    }
  }

  Neighbourhood around{.centre = picture_.planes[0].row(point.y)[point.x]};
  for (const auto& sum : sums) {
    std::ranges::transform(around.shares, sum, around.shares.begin(), std::plus());
  }
  const float total = std::reduce(around.shares.begin(), around.shares.end());
  for (float& share : around.shares) share /= total;
  return around;
}

}  // namespace satin
