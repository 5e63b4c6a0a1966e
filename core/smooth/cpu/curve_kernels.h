// Kernels that predict tone curves and apply them to pixels.
#pragma once

#include <cstddef>
#include <cstdint>

#include "smooth/cpu/weight_table.h"

namespace satin::cpu {

/// A byte shuffle looks up this many knots. A longer curve is kept in two parts.
inline constexpr int kCurvePartKnots = 16;
inline constexpr int kMaxCurveParts = divide_up(kMaxKnots, kCurvePartKnots);

/// Predicts a row of nodes from their histograms, whose planes are `pitch` long, and their
/// positions among the models. A curve's second part goes `part_pitch` bytes after its first.
void predict_curves(const WeightTable& table, const std::int16_t* histograms, int pitch,
                    const float* positions, int nodes, std::int8_t* curves,
                    std::ptrdiff_t part_pitch);

/// The curves around one row of cells, with an entry for each span: that of the node to its left.
struct CurveRows {
  const std::int8_t* above;
  const std::int8_t* below;
  std::ptrdiff_t part_pitch;
  int spans_per_cell;
  const std::int16_t* across;  ///< GridAxis::fraction() for each slot.
  Knots knots;
  int codes_per_step;
};

/// Filters exactly `slots` luma values, in place if need be. `down` is the row's
/// GridAxis::fraction().
void apply_curves(const CurveRows& curves, int down, int slots, const std::uint8_t* before,
                  std::uint8_t* after);

}  // namespace satin::cpu
