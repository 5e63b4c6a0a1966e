#pragma once

#include "smooth/cpu/cell_kernels.h"
#include "smooth/cpu/grid_blur.h"
#include "smooth/luma_map.h"
#include "smooth/recipe.h"

namespace satin::cpu {

/// The range-sigma map: gives each node a position among the models. No other stage knows which
/// kind of map is in use.
class SigmaMapper {
 public:
  explicit SigmaMapper(const Grid& grid);

  /// Takes in one row of cells. Threads may measure different rows at once.
  void measure(const Recipe& recipe, int cell_row, const SampleRows& samples, SpanSums& sums);

  /// Makes the map, once every row is measured.
  void finish(const Recipe& recipe, PeakTracker& peak);

  [[nodiscard]] const float* positions(int node_row) const { return positions_.row(node_row); }

 private:
  Grid grid_;
  GridBlur brightness_;
  Rows<std::int16_t> blurred_;
  Rows<float> positions_;
};

}  // namespace satin::cpu
