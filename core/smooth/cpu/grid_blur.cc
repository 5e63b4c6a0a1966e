#include "smooth/cpu/grid_blur.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "smooth/cpu/cell_kernels.h"

namespace satin::cpu {

SpanSums::SpanSums(const RowLayout& layout, int max_pairs)
    : layout_(layout), spans_(2 * max_pairs * layout.spans()), cells_(layout.values(max_pairs)) {}

const std::int16_t* SpanSums::to_cells(int pairs) {
  if (!is_wide()) return cells_.row();
  for (std::ptrdiff_t pair = 0; pair < pairs; ++pair) {
    const std::int16_t* span = spans_.row() + 2 * pair * pitch();
    std::int16_t* cell = cells_.row() + 2 * pair * layout_.pitch;
    for (int x = 0; x < layout_.cells; ++x, cell += 2) {
      std::uint32_t sum = 0;  // Both values of the pair: neither carries.
      for (int i = 0; i < layout_.spans_per_cell; ++i, span += 2) {
        std::uint32_t both = 0;
        std::memcpy(&both, span, sizeof both);
        sum += both;
      }
      std::memcpy(cell, &sum, sizeof sum);
    }
  }
  return cells_.row();
}

GridBlur::GridBlur(const Grid& grid, int max_pairs, int depth)
    : grid_(grid), layout_(grid.x), depth_(depth), across_(layout_.values(max_pairs), depth) {}

void GridBlur::add_cells(int cell_row, const std::int16_t* cells, int pairs) {
  std::array<const std::int16_t*, kMaxTaps> shifted{};
  for (std::ptrdiff_t tap = 0; tap < grid_.x.tap_count; ++tap) {
    shifted[tap] = cells + 2 * (grid_.x.first_tap + tap);
  }
  sum_weighted_rows(std::span(shifted).first(grid_.x.tap_count), grid_.x.taps.data(),
                    layout_.values(pairs), across_.row(cell_row % depth_));
}

int GridBlur::first_cell_row(int node_row) const {
  return std::max(node_row + grid_.y.first_tap, 0);
}

int GridBlur::end_cell_row(int node_row) const {
  return std::min(node_row + grid_.y.first_tap + grid_.y.tap_count, grid_.y.cells);
}

void GridBlur::get_nodes(int node_row, int pairs, std::int16_t* nodes) const {
  const int first = first_cell_row(node_row);
  const int count = end_cell_row(node_row) - first;
  std::array<const std::int16_t*, kMaxTaps> rows{};
  for (int i = 0; i < count; ++i) rows[i] = across_.row((first + i) % depth_);
  sum_weighted_rows(std::span(rows).first(count),
                    &grid_.y.taps[first - node_row - grid_.y.first_tap], layout_.values(pairs),
                    nodes);
}

}  // namespace satin::cpu
