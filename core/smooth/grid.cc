#include "smooth/grid.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace satin {
namespace {

// Cells any wider than this let the error at sigma-r 0.30 pass that of the model itself.
constexpr double kCellsPerSigma = 1.05;

// Keeps Grid::mass_gain() at 1 or more, and a run of rows countable in a byte.
constexpr int kMaxCellSize = 368;

constexpr double kBlurReach = 3;  // In standard deviations.

int cell_height(double sigma) {
  // Small cells may round up: they lose less to their own size.
  return std::clamp(static_cast<int>(sigma / kCellsPerSigma + 0.1), 1, kMaxCellSize);
}

int cell_width(double sigma) {
  // A cell of one span is so much the fastest that it is stretched to, at 720p by default.
  if (sigma < kSpanPixels - 1) return cell_height(sigma);
  return std::max(cell_height(sigma) / kSpanPixels, 1) * kSpanPixels;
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
  const int rows = cell_height(sigma);
  const int rows_per_sample = rows < 6 ? 1 : (rows + 3) / 4;
  return {.x = make_axis(width, cell_width(sigma), sigma),
          .y = make_axis(height, rows / rows_per_sample * rows_per_sample, sigma),
          .rows_per_sample = rows_per_sample};
}

}  // namespace satin
