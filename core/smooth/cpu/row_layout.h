#pragma once

#include "smooth/cpu/rows.h"
#include "smooth/grid.h"

namespace satin::cpu {

/// How the kernels lay out one row of the grid.
///
/// Pixels sit in slots, eight to a span. A wide cell is several spans, and its slots are simply its
/// pixels. A narrow cell is spread out to one span with unused slots at its end.
///
/// Cells and nodes hold int16 values in pairs, so that a 32-bit lane is one cell. Each pair has a
/// plane of its own, `pitch` cells long, and the planes of a row follow one another.
struct RowLayout {
  explicit RowLayout(const GridAxis& x)
      : cell_width(x.cell_size),
        cells(x.cells),
        spans_per_cell(divide_up(cell_width, kSpanPixels)),
        slots(round_up(cells * spans_per_cell * kSpanPixels, kVectorBytes)),
        // Empty cells at the end of each plane keep the blur from reaching into the next.
        pitch(round_up(x.nodes() + kMaxTaps / 2, kVectorBytes / 4)) {}

  [[nodiscard]] bool is_spread() const { return cell_width < kSpanPixels; }
  [[nodiscard]] int spans() const { return slots / kSpanPixels; }
  [[nodiscard]] int values(int pairs) const { return 2 * pairs * pitch; }

  [[nodiscard]] int slot_of(int pixel) const {
    return is_spread() ? pixel / cell_width * kSpanPixels + pixel % cell_width : pixel;
  }

  int cell_width;
  int cells;
  int spans_per_cell;
  int slots;
  int pitch;
};

}  // namespace satin::cpu
