// Kernels that fill and blur a row of the grid. Every pointer comes from Rows; row_layout.h
// describes slots, pairs and planes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "smooth/model.h"

namespace satin::cpu {

/// The sampled luma of one row of cells. A slot without a sample holds zero.
struct SampleRows {
  const std::uint8_t* luma;
  std::ptrdiff_t pitch;
  int rows;
  int slots;
  const std::uint8_t* counts;  ///< For each slot, how many of the rows hold a sample.
};

/// For each span, one pair: its samples' luma, and 255 for each sample, both summed, times `gain`.
void sum_brightness(const SampleRows& samples, float gain, std::int16_t* spans);

/// For each span, its histogram times `gain`, in planes that are `pitch` spans long.
void sum_histograms(const SampleRows& samples, Knots knots, int gain, int pitch,
                    std::int16_t* spans);

/// sum[i] = the sum of rows[t][i] times taps[t], which are Q15.
void sum_weighted_rows(std::span<const std::int16_t* const> rows, const std::int16_t* taps,
                       int length, std::int16_t* sum);

/// From sum_brightness()'s pairs, blurred, to luma. Returns the largest.
float normalise_brightness(const std::int16_t* pairs, int nodes, float* brightness);

/// Applies luma_map_position() in place.
void map_brightness(float* values, int nodes, float peak, float top_position);

}  // namespace satin::cpu
