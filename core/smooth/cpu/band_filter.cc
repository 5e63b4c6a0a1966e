#include "smooth/cpu/band_filter.h"

#include <algorithm>
#include <cstring>

#include "smooth/cpu/pixel_kernels.h"

namespace satin::cpu {
namespace {

constexpr int kMaxPairs = divide_up(kMaxKnots, 2);

/// Repeats each node's curve for every span of its cell, in place.
void repeat_curves(std::int8_t* curves, int nodes, int spans_per_cell) {
  for (std::ptrdiff_t node = nodes - 1; node >= 0; --node) {
    std::array<std::int8_t, kCurvePartKnots> curve{};
    std::memcpy(curve.data(), curves + node * kCurvePartKnots, kCurvePartKnots);
    for (int i = 0; i < spans_per_cell; ++i) {
      std::memcpy(curves + (node * spans_per_cell + i) * kCurvePartKnots, curve.data(),
                  kCurvePartKnots);
    }
  }
}

}  // namespace

BandFilter::BandFilter(const PixelLayout& pixels, const Grid& grid)
    : pixels_(pixels),
      grid_(grid),
      layout_(grid.x),
      across_(layout_.slots),
      sums_(layout_, kMaxPairs),
      blur_(grid, kMaxPairs, grid.y.tap_count),
      histograms_(layout_.values(kMaxPairs)),
      curves_(layout_.pitch * layout_.spans_per_cell * kCurvePartKnots, 2 * kMaxCurveParts),
      before_(layout_.slots),
      after_(layout_.slots),
      slots_(layout_.slots) {
  for (int x = 0; x < grid.x.pixels; ++x) {
    across_.row()[layout_.slot_of(x)] = static_cast<std::int16_t>(grid.x.fraction(x));
  }
}

void BandFilter::filter(const Frame& frame, const FramePlan& plan, int first_cell_row,
                        int end_cell_row) {
  next_cell_row_ = blur_.first_cell_row(first_cell_row);
  predict_node_row(plan, first_cell_row);
  for (int cell_row = first_cell_row; cell_row < end_cell_row; ++cell_row) {
    predict_node_row(plan, cell_row + 1);
    const CurveRows curves{.above = curves_of(cell_row),
                           .below = curves_of(cell_row + 1),
                           .part_pitch = curves_.pitch(),
                           .spans_per_cell = layout_.spans_per_cell,
                           .across = across_.row(),
                           .knots = plan.recipe.knots,
                           .codes_per_step = plan.recipe.codes_per_step};
    const int top = cell_row * grid_.y.cell_size;
    for (int y = top; y < std::min(top + grid_.y.cell_size, frame.height); ++y) {
      filter_row(curves, grid_.y.fraction(y), frame.planes[0].row(y));
    }
  }
}

void BandFilter::predict_node_row(const FramePlan& plan, int node_row) {
  const Knots knots = plan.recipe.knots;
  const int pairs = divide_up(knots.count(), 2);
  for (; next_cell_row_ < blur_.end_cell_row(node_row); ++next_cell_row_) {
    sum_histograms(plan.samples.rows(next_cell_row_), knots, grid_.mass_gain(knots.spacing),
                   sums_.pitch(), sums_.spans());
    blur_.add_cells(next_cell_row_, sums_.to_cells(pairs), pairs);
  }
  blur_.get_nodes(node_row, pairs, histograms_.row());

  std::int8_t* curves = curves_of(node_row);
  predict_curves(plan.weights, histograms_.row(), layout_.pitch, plan.sigmas.positions(node_row),
                 grid_.x.nodes(), curves, curves_.pitch());
  if (layout_.spans_per_cell == 1) return;
  for (int part = 0; part < divide_up(knots.count(), kCurvePartKnots); ++part) {
    repeat_curves(curves + part * curves_.pitch(), grid_.x.nodes(), layout_.spans_per_cell);
  }
}

void BandFilter::filter_row(const CurveRows& curves, int down, std::uint8_t* frame_row) {
  const int width = grid_.x.pixels;
  if (pixels_.pixel_bytes == 1 && !layout_.is_spread()) {
    apply_curves(curves, down, width, frame_row, frame_row);
    return;
  }

  read_luma(pixels_, frame_row, width, before_.row());
  if (layout_.is_spread()) {
    spread_cells(before_.row(), layout_.cell_width, layout_.cells, slots_.row());
    apply_curves(curves, down, layout_.slots, slots_.row(), slots_.row());
    gather_cells(slots_.row(), layout_.cell_width, layout_.cells, after_.row());
  } else {
    apply_curves(curves, down, layout_.slots, before_.row(), after_.row());
  }
  write_luma(pixels_, before_.row(), after_.row(), width, frame_row);
}

std::int8_t* BandFilter::curves_of(int node_row) {
  return curves_.row(node_row % 2 * kMaxCurveParts);
}

}  // namespace satin::cpu
