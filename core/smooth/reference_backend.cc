#include "smooth/reference_backend.h"

#include <algorithm>
#include <vector>

#include "smooth/stages.h"

namespace satin {
namespace {

/// Some numbers for each cell, or for each node.
template <typename T>
class Table {
 public:
  Table(int width, int height, int depth)
      : width_(width), depth_(depth), values_(static_cast<std::size_t>(width) * height * depth) {}

  [[nodiscard]] int depth() const { return depth_; }
  T& operator()(int x, int y, int i = 0) { return values_[index(x, y, i)]; }
  const T& operator()(int x, int y, int i = 0) const { return values_[index(x, y, i)]; }

 private:
  [[nodiscard]] std::size_t index(int x, int y, int i) const {
    return (static_cast<std::size_t>(y) * width_ + x) * depth_ + i;
  }

  int width_;
  int depth_;
  std::vector<T> values_;
};

template <typename Visit>
void for_each_point(int width, int height, const Visit& visit) {
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) visit(x, y);
  }
}

/// Calls visit(cell x, cell y, luma) for each pixel that is sampled.
template <typename Visit>
void for_each_sample(const Frame& frame, const Grid& grid, const Visit& visit) {
  for_each_point(frame.width, frame.height, [&](int x, int y) {
    if (grid.row_phase(y) == grid.column_phase(x)) {
      visit(x / grid.x.cell_size, y / grid.y.cell_size, int{luma_at(frame, x, y)});
    }
  });
}

/// From cells to nodes. Cells outside the frame are empty.
Table<int> blur(const Table<int>& cells, const Grid& grid) {
  const auto convolve = [](const GridAxis& axis, int node, const auto& cell) {
    return blur_taps(axis, [&](int tap) {
      const int index = node + axis.first_tap + tap;
      return index >= 0 && index < axis.cells ? cell(index) : 0;
    });
  };
  Table<int> across(grid.x.nodes(), grid.y.cells, cells.depth());
  Table<int> nodes(grid.x.nodes(), grid.y.nodes(), cells.depth());
  for (int i = 0; i < cells.depth(); ++i) {
    for_each_point(grid.x.nodes(), grid.y.cells, [&](int x, int y) {
      across(x, y, i) = convolve(grid.x, x, [&](int column) { return cells(column, y, i); });
    });
    for_each_point(grid.x.nodes(), grid.y.nodes(), [&](int x, int y) {
      nodes(x, y, i) = convolve(grid.y, y, [&](int row) { return across(x, row, i); });
    });
  }
  return nodes;
}

/// Blurred luma at each node.
Table<float> measure_brightness(const Frame& frame, const Grid& grid) {
  Table<int> cells(grid.x.cells, grid.y.cells, 2);
  for_each_sample(frame, grid, [&](int x, int y, int luma) {
    cells(x, y, 0) += luma;
    cells(x, y, 1) += 255;
  });
  for_each_point(grid.x.cells, grid.y.cells, [&](int x, int y) {
    for (const int i : {0, 1}) cells(x, y, i) = scale_brightness(cells(x, y, i), grid);
  });

  const Table<int> sums = blur(cells, grid);
  Table<float> brightness(grid.x.nodes(), grid.y.nodes(), 1);
  for_each_point(grid.x.nodes(), grid.y.nodes(), [&](int x, int y) {
    brightness(x, y) = node_brightness(sums(x, y, 0), sums(x, y, 1));
  });
  return brightness;
}

/// Each node's position among the models.
Table<float> map_sigma(const Frame& frame, const Grid& grid, const Recipe& recipe,
                       PeakTracker& peak) {
  const auto for_each_node = [&](const auto& visit) {
    for_each_point(grid.x.nodes(), grid.y.nodes(), visit);
  };
  Table<float> positions(grid.x.nodes(), grid.y.nodes(), 1);
  if (recipe.sigma_map == SigmaMap::kUniform) {
    for_each_node([&](int x, int y) { positions(x, y) = recipe.top_position; });
    return positions;
  }

  const Table<float> brightness = measure_brightness(frame, grid);
  float brightest = 0;
  for_each_node([&](int x, int y) { brightest = std::max(brightest, brightness(x, y)); });
  peak.update(grid, brightness, brightest, recipe.seconds);
  for_each_node([&](int x, int y) {
    positions(x, y) = luma_map_position(brightness(x, y), peak.peak(), recipe.top_position);
  });
  return positions;
}

/// Each cell's histogram. A sample is shared between the two knots around it.
Table<int> reduce(const Frame& frame, const Grid& grid, Knots knots) {
  Table<int> cells(grid.x.cells, grid.y.cells, knots.count() + 1);
  const int gain = grid.mass_gain(knots.spacing);
  for_each_sample(frame, grid, [&](int x, int y, int luma) {
    const KnotShares shares = share_between_knots(luma, knots);
    cells(x, y, shares.knot) += gain * shares.below;
    cells(x, y, shares.knot + 1) += gain * shares.above;
  });
  return cells;
}

/// Each node's tone curve.
Table<int> predict_curves(const Table<int>& histograms, const Table<float>& positions,
                          const Grid& grid, const Recipe& recipe) {
  const int knots = recipe.knots.count();
  Table<int> curves(grid.x.nodes(), grid.y.nodes(), knots + 1);
  for_each_point(grid.x.nodes(), grid.y.nodes(), [&](int x, int y) {
    const Model model = blend_models(recipe.models, positions(x, y));
    Histogram histogram{};
    for (int bin = 0; bin < knots; ++bin)
      histogram[bin] = static_cast<float>(histograms(x, y, bin));
    for (int knot = 0; knot < knots; ++knot) {
      curves(x, y, knot) = curve_steps(recipe, histogram, knot, model);
    }
  });
  return curves;
}

void apply(const Frame& frame, const Table<int>& curves, const Grid& grid, const Recipe& recipe) {
  for_each_point(frame.width, frame.height, [&](int x, int y) {
    const auto steps = [&](int right, int down, int knot) {
      return curves(x / grid.x.cell_size + right, y / grid.y.cell_size + down, knot);
    };
    set_luma(
        layout_of(frame.format), pixel_at(frame, x, y),
        filter_luma(luma_at(frame, x, y), grid.x.fraction(x), grid.y.fraction(y), recipe, steps));
  });
}

class ReferenceBackend final : public SmoothBackend {
 public:
  explicit ReferenceBackend(const Grid& grid) : grid_(grid) {}

  [[nodiscard]] BackendInfo info() const override { return {"reference", "none"}; }

  void smooth(const Frame& frame, const Recipe& recipe, PeakTracker& peak) override {
    const Table<float> positions = map_sigma(frame, grid_, recipe, peak);
    const Table<int> histograms = blur(reduce(frame, grid_, recipe.knots), grid_);
    apply(frame, predict_curves(histograms, positions, grid_, recipe), grid_, recipe);
  }

 private:
  Grid grid_;
};

}  // namespace

std::unique_ptr<SmoothBackend> make_reference_backend(const StreamShape& shape) {
  return std::make_unique<ReferenceBackend>(shape.grid);
}

}  // namespace satin
