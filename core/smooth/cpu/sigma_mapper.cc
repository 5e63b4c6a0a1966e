#include "smooth/cpu/sigma_mapper.h"

#include <algorithm>

namespace satin::cpu {

SigmaMapper::SigmaMapper(const Grid& grid)
    : grid_(grid),
      brightness_(grid, 1, grid.y.cells),
      blurred_(RowLayout(grid.x).values(1)),
      positions_(grid.x.nodes(), grid.y.nodes()) {}

void SigmaMapper::measure(const Recipe& recipe, int cell_row, const SampleRows& samples,
                          SpanSums& sums) {
  if (recipe.sigma_map == SigmaMap::kUniform) return;
  sum_brightness(samples, grid_.brightness_gain(), sums.spans());
  brightness_.add_cells(cell_row, sums.to_cells(1), 1);
}

void SigmaMapper::finish(const Recipe& recipe, PeakTracker& peak) {
  const int width = grid_.x.nodes();
  const int height = grid_.y.nodes();
  if (recipe.sigma_map == SigmaMap::kUniform) {
    for (int y = 0; y < height; ++y) {
      std::fill_n(positions_.row(y), width, recipe.top_position);
    }
    return;
  }

  float brightest = 0;
  for (int y = 0; y < height; ++y) {
    brightness_.get_nodes(y, 1, blurred_.row());
    brightest = std::max(brightest, normalise_brightness(blurred_.row(), width, positions_.row(y)));
  }
  const auto brightness = [this](int x, int y) { return positions_.row(y)[x]; };
  peak.update(grid_, brightness, brightest, recipe.seconds);
  for (int y = 0; y < height; ++y) {
    map_brightness(positions_.row(y), width, peak.peak(), recipe.top_position);
  }
}

}  // namespace satin::cpu
