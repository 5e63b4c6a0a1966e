#pragma once

#include <cstdint>

#include "satin/frame.h"
#include "smooth/cpu/curve_kernels.h"
#include "smooth/cpu/grid_blur.h"
#include "smooth/cpu/sample_image.h"
#include "smooth/cpu/sigma_mapper.h"

namespace satin::cpu {

/// What the threads share, read-only, while they filter a frame.
struct FramePlan {
  const Recipe& recipe;
  const WeightTable& weights;
  const SampleImage& samples;
  const SigmaMapper& sigmas;
};

/// One thread's way from samples to finished pixels. It moves down a band of the frame a row of
/// cells at a time, so that histograms and curves never leave the cache.
class BandFilter {
 public:
  BandFilter(const PixelLayout& pixels, const Grid& grid);

  void filter(const Frame& frame, const FramePlan& plan, int first_cell_row, int end_cell_row);

 private:
  void predict_node_row(const FramePlan& plan, int node_row);
  void filter_row(const CurveRows& curves, int down, std::uint8_t* frame_row);
  [[nodiscard]] std::int8_t* curves_of(int node_row);

  PixelLayout pixels_;
  Grid grid_;
  RowLayout layout_;
  Rows<std::int16_t> across_;  // GridAxis::fraction() for each slot.

  SpanSums sums_;
  GridBlur blur_;
  int next_cell_row_ = 0;  // The first that blur_ has not had.
  Rows<std::int16_t> histograms_;
  Rows<std::int8_t> curves_;  // The parts of two rows of nodes.
  Rows<std::uint8_t> before_;
  Rows<std::uint8_t> after_;
  Rows<std::uint8_t> slots_;
};

}  // namespace satin::cpu
