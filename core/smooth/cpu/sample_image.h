#pragma once

#include <cstdint>
#include <vector>

#include "satin/frame.h"
#include "smooth/cpu/cell_kernels.h"
#include "smooth/cpu/row_layout.h"

namespace satin::cpu {

/// The sampled luma of a whole frame, in slots. The grid is built from this alone, so threads can
/// overwrite their bands of the frame while their neighbours still look across the border.
class SampleImage {
 public:
  /// One thread's working rows.
  struct Scratch {
    Scratch(const PixelLayout& pixels, const Grid& grid)
        : rows(grid.rows_per_sample),
          merged(grid.x.pixels * pixels.pixel_bytes),
          luma(grid.x.pixels + 2 * kSpanPixels) {}

    std::vector<const std::uint8_t*> rows;  // Of one run, by phase.
    Rows<std::uint8_t> merged;
    Rows<std::uint8_t> luma;
  };

  SampleImage(const PixelLayout& pixels, const Grid& grid);

  /// Threads may sample different rows of cells at once.
  void sample(const Frame& frame, int cell_row, Scratch& scratch);

  [[nodiscard]] SampleRows rows(int cell_row) const;

 private:
  PixelLayout pixels_;
  Grid grid_;
  RowLayout layout_;
  Rows<std::uint8_t> phases_;      // Grid::column_phase() for each byte of a frame's row.
  Rows<std::uint8_t> no_samples_;  // Stands in for rows below the frame.
  Rows<std::uint8_t> counts_;      // For a whole row of cells, and for the last one.
  Rows<std::uint8_t> luma_;
};

}  // namespace satin::cpu
