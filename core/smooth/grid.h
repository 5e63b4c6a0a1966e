// The coarse grid on which everything but the last stage runs. Cells, about sigma-s wide, tile the
// frame and each hold a histogram. Nodes sit on their corners and each hold a tone curve.
#pragma once

#include <array>
#include <cstdint>

#include "smooth/fixed_point.h"

namespace satin {

/// Eight pixels share a tone curve in a 128-bit byte shuffle, so wide cells are whole spans.
inline constexpr int kSpanPixels = 8;

inline constexpr int kMaxTaps = 20;
inline constexpr int kMaxSampleRows = 5;

/// The most that a histogram adds up to. It leaves int16 some room for the blur's rounding.
inline constexpr int kFullMass = 32000;

struct GridAxis {
  int pixels = 0;
  int cell_size = 1;
  int cells = 0;

  /// The Gaussian blur, in Q15: node n is the sum of taps[t] times cell n + first_tap + t.
  int first_tap = 0;
  int tap_count = 0;
  std::array<std::int16_t, kMaxTaps> taps{};

  bool operator==(const GridAxis&) const = default;

  [[nodiscard]] constexpr int nodes() const { return cells + 1; }

  /// In Q15, how far a pixel lies from its cell's first node towards the next. A cell of one pixel
  /// has its node on that pixel.
  [[nodiscard]] constexpr int fraction(int pixel) const {
    return cell_size == 1 ? 0 : (2 * (pixel % cell_size) + 1) * (kQ15One / 2) / cell_size;
  }
};

struct Grid {
  GridAxis x;
  GridAxis y;

  /// A tall cell is sampled: each run of this many rows gives one pixel for each column.
  int rows_per_sample = 1;

  bool operator==(const Grid&) const = default;

  /// The runs of rows in one cell.
  [[nodiscard]] constexpr int sample_rows() const { return y.cell_size / rows_per_sample; }

  [[nodiscard]] constexpr int samples_per_cell() const { return x.cell_size * sample_rows(); }

  /// A pixel is sampled where its column's phase equals its row's. Every row gets an equal share of
  /// the columns, so that no thin line is missed. They are scrambled across the frame and rotated
  /// down it, so that a fine pattern such as a dither averages out.
  [[nodiscard]] constexpr int column_phase(int column) const {
    auto scramble = static_cast<std::uint32_t>(column / rows_per_sample) * 0x9E3779B1U;
    scramble = (scramble ^ (scramble >> 15)) * 0x85EBCA6BU;
    return (column + static_cast<int>(scramble >> 16)) % rows_per_sample;
  }

  [[nodiscard]] constexpr int row_phase(int row) const {
    return (row + row / rows_per_sample) % rows_per_sample;
  }

  /// The row of a run that has this phase.
  [[nodiscard]] constexpr int row_with_phase(int run, int phase) const {
    return run * rows_per_sample +
           (phase + rows_per_sample - run % rows_per_sample) % rows_per_sample;
  }

  /// Scales a cell's sum of hats, `spacing` for each sample, to nearly kFullMass.
  [[nodiscard]] constexpr int mass_gain(int spacing) const {
    return kFullMass / (samples_per_cell() * spacing);
  }

  /// Scales a white cell's sum of luma to kFullMass.
  [[nodiscard]] constexpr float brightness_gain() const {
    return kFullMass / static_cast<float>(255 * samples_per_cell());
  }
};

/// Sigma-s, a fraction of the shorter side, in pixels.
double spatial_sigma(int width, int height, double sigma_s);

Grid make_grid(int width, int height, double sigma_s);

}  // namespace satin
