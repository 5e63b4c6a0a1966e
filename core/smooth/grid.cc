#include "smooth/grid.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace satin {
namespace {

// Keeps Grid::mass_gain() at 1 or more, and a run of rows countable in a byte.
constexpr int kMaxCellSize = 368;

constexpr double kBlurReach = 3;  // In standard deviations.

/// The size that a cell would ideally have, in pixels. A small sigma-s means many cells, so they
/// are as large as accuracy allows. A larger one gathers more edges in each, and can afford finer
/// cells.
double ideal_cell_size(double sigma, double sigma_s) {
  const double cells_per_sigma = std::clamp(0.9 + 15 * sigma_s, 1.05, 1.3);
  return std::clamp<double>(sigma / cells_per_sigma + 0.1, 1, kMaxCellSize);
}

int cell_width(double ideal, double sigma_s) {
  const int width = static_cast<int>(ideal);
  if (width >= kSpanPixels) return width / kSpanPixels * kSpanPixels;
  // One whole span is much the fastest, and worth a stretch where cells are many: 720p by default.
  return ideal > 6.75 && sigma_s < 0.015 ? kSpanPixels : width;
}

GridAxis make_axis(int pixels, int cell_size, double sigma) {
  GridAxis axis{.pixels = pixels, .cell_size = cell_size, .cells = divide_up(pixels, cell_size)};

  // Summing over a cell and interpolating between nodes both blur; the taps add what is missing.
  const double size = cell_size;
  const double built_in_variance = cell_size == 1 ? 0 : size * size / 4;
  const double deviation = std::sqrt(sigma * sigma - built_in_variance) / size;
  const double centre = cell_size == 1 ? 0 : 0.5;  // Of cell n, seen from node n.

  const int last_tap = static_cast<int>(kBlurReach * deviation + 0.25 - centre);
  axis.first_tap = cell_size == 1 ? -last_tap : -last_tap - 1;
  axis.tap_count = last_tap - axis.first_tap + 1;

  std::array<double, kMaxTaps> weights{};
  for (int tap = 0; tap < axis.tap_count; ++tap) {
    const double distance = (axis.first_tap + tap + centre) / deviation;
    weights.at(tap) = std::exp(-distance * distance / 2);
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::ranges::transform(weights, axis.taps.begin(), [total](double weight) {
    return static_cast<std::int16_t>(std::lround((kQ15One - 1) * weight / total));
  });
  return axis;
}

}  // namespace

double spatial_sigma(int width, int height, double sigma_s) {
  return sigma_s * std::min(width, height);
}

Grid make_grid(int width, int height, double sigma_s) {
  const double sigma = spatial_sigma(width, height, sigma_s);
  const double ideal = ideal_cell_size(sigma, sigma_s);
  const int rows = static_cast<int>(ideal);
  const int rows_per_sample = rows < 6 ? 1 : (rows + 3) / 4;
  return {.x = make_axis(width, cell_width(ideal, sigma_s), sigma),
          .y = make_axis(height, rows / rows_per_sample * rows_per_sample, sigma),
          .rows_per_sample = rows_per_sample};
}

}  // namespace satin
