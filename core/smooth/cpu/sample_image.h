#pragma once

#include <cstdint>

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
        : merged(grid.x.pixels * pixels.pixel_bytes), luma(grid.x.pixels + 2 * kSpanPixels) {}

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
  Rows<std::uint8_t> row_choice_;  // Grid::sampled_row() for each byte of a frame's row.
  Rows<std::uint8_t> counts_;      // For a whole row of cells, and for the last one.
  Rows<std::uint8_t> luma_;
};

}  // namespace satin::cpu
