#include "smooth/training/neighbourhood.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace satin {

double Neighbourhood::exact_change(double sigma_r) const {
  const double sigma = 255 * sigma_r;
  const int reach = std::min(static_cast<int>(7 * sigma), std::max(centre, 255 - centre));
  // The Gaussian by recurrence: from one distance to the next it shrinks by a ratio that itself
  // shrinks at a fixed rate.
  double ratio = std::exp(-0.5 / (sigma * sigma));
  const double rate = ratio * ratio;
  double weight = 1;
  double pull = 0;
  double total = shares[centre];
  for (int distance = 1; distance <= reach; ++distance) {
    weight *= ratio;
    ratio *= rate;
    const double above = centre + distance <= 255 ? shares[centre + distance] : 0;
    const double below = centre - distance >= 0 ? shares[centre - distance] : 0;
    pull += weight * distance * (above - below);
    total += weight * (above + below);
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
  for (int knot = 0, level = 0; level < 256; ++knot) {
    float mass = 0;
    float upper = 0;
    for (int past = 0; past < knots.spacing && level < 256; ++past, ++level) {
      mass += shares[level];
      upper += shares[level] * static_cast<float>(past);
    }
    masses[knot] += kFullMass * mass - gain * upper;
    masses[knot + 1] = gain * upper;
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
  constexpr int kSums = 4;
  std::array<std::array<float, 256>, kSums> sums{};
  const int step = column_step_;
  for (int dy = top; dy <= bottom; ++dy) {
    const std::uint8_t* row = picture_.planes[0].row(point.y + dy) + point.x;
    const float row_weight = gaussian[dy];
    // Each row starts a golden-ratio step further on, so that the thinning has no direction.
    const std::uint32_t stagger = static_cast<std::uint32_t>(dy) * 0x9E3779B9U;
    int dx = left + (static_cast<int>(std::uint64_t{stagger} * step >> 32) - left) % step;
    while (dx + (kSums - 1) * step <= right) {
      for (auto& sum : sums) {
        sum[row[dx]] += row_weight * gaussian[dx];
        dx += step;
      }
    }
    for (; dx <= right; dx += step) sums[0][row[dx]] += row_weight * gaussian[dx];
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
