#pragma once

#include <cstdint>

#include "smooth/cpu/row_layout.h"

namespace satin::cpu {

/// One row of sums over spans, on their way into a GridBlur.
class SpanSums {
 public:
  SpanSums(const RowLayout& layout, int max_pairs);

  /// Where a kernel puts the sums, in planes that are pitch() long.
  [[nodiscard]] std::int16_t* spans() { return is_wide() ? spans_.row() : cells_.row(); }
  [[nodiscard]] int pitch() const { return is_wide() ? layout_.spans() : layout_.pitch; }

  /// Adds up the spans of each cell.
  const std::int16_t* to_cells(int pairs);

 private:
  [[nodiscard]] bool is_wide() const { return layout_.spans_per_cell > 1; }

  RowLayout layout_;
  Rows<std::int16_t> spans_;
  Rows<std::int16_t> cells_;
};

/// The separable blur from cells to nodes. It remembers the last `depth` rows of cells.
class GridBlur {
 public:
  GridBlur(const Grid& grid, int max_pairs, int depth);

  /// Threads may add different rows at once.
  void add_cells(int cell_row, const std::int16_t* cells, int pairs);

  /// The rows of cells that a row of nodes is made from.
  [[nodiscard]] int first_cell_row(int node_row) const;
  [[nodiscard]] int end_cell_row(int node_row) const;

  void get_nodes(int node_row, int pairs, std::int16_t* nodes) const;

 private:
  Grid grid_;
  RowLayout layout_;
  int depth_;
  Rows<std::int16_t> across_;
};

}  // namespace satin::cpu
