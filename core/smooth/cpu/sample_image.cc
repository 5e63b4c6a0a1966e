#include "smooth/cpu/sample_image.h"

#include <algorithm>
#include <array>

#include "smooth/cpu/pixel_kernels.h"

namespace satin::cpu {

SampleImage::SampleImage(const PixelLayout& pixels, const Grid& grid)
    : pixels_(pixels),
      grid_(grid),
      layout_(grid.x),
      phases_(grid.x.pixels * pixels.pixel_bytes),
      no_samples_(grid.x.pixels * pixels.pixel_bytes),
      counts_(layout_.slots, 2),
      luma_(layout_.slots, grid.y.cells * grid.sample_rows()) {
  std::array<std::uint8_t, 256> last_cell_rows{};  // By phase.
  for (int y = (grid.y.cells - 1) * grid.y.cell_size; y < grid.y.pixels; ++y) {
    ++last_cell_rows.at(grid.row_phase(y));
  }
  for (int x = 0; x < grid.x.pixels; ++x) {
    const int phase = grid.column_phase(x);
    std::fill_n(phases_.row() + std::ptrdiff_t{x} * pixels.pixel_bytes, pixels.pixel_bytes, phase);
    counts_.row(0)[layout_.slot_of(x)] = static_cast<std::uint8_t>(grid.sample_rows());
    counts_.row(1)[layout_.slot_of(x)] = last_cell_rows.at(phase);
  }
}

void SampleImage::sample(const Frame& frame, int cell_row, Scratch& scratch) {
  const Plane& plane = frame.planes[0];
  for (int run = cell_row * grid_.sample_rows(); run < (cell_row + 1) * grid_.sample_rows();
       ++run) {
    const int top = run * grid_.rows_per_sample;
    if (top >= frame.height) return;

    // Rows are merged before they are unpacked, so that only the samples are.
    std::uint8_t* luma = layout_.is_spread() ? scratch.luma.row() : luma_.row(run);
    std::uint8_t* merged = pixels_.pixel_bytes == 1 ? luma : scratch.merged.row();
    for (int y = top; y < top + grid_.rows_per_sample; ++y) {
      scratch.rows[grid_.row_phase(y)] = y < frame.height ? plane.row(y) : no_samples_.row();
    }
    merge_rows(scratch.rows, frame.width * pixels_.pixel_bytes, phases_.row(), merged);
    if (merged != luma) read_luma(pixels_, merged, frame.width, luma);
    if (layout_.is_spread()) spread_cells(luma, layout_.cell_width, layout_.cells, luma_.row(run));
  }
}

SampleRows SampleImage::rows(int cell_row) const {
  return {.luma = luma_.row(cell_row * grid_.sample_rows()),
          .pitch = luma_.pitch(),
          .rows = grid_.sample_rows(),
          .slots = layout_.slots,
          .counts = counts_.row(cell_row == grid_.y.cells - 1 ? 1 : 0)};
}

}  // namespace satin::cpu
