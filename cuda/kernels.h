#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "satin/frame.h"
#include "smooth/grid.h"
#include "smooth/luma_map.h"
#include "smooth/recipe.h"

namespace satin::cuda {

/// Two int16 values of a cell or node share a word. The pair for brightness comes first.
inline constexpr int kMaxPlanes = 1 + divide_up(kMaxKnots, 2);

/// A curve's words, of four knots each. Luma 255 looks one knot past the last.
inline constexpr int kCurveWords = divide_up(kMaxKnots + 1, 4);

/// A column's or a row's cell, and its GridAxis::fraction(): two divisions that no pixel need
/// repeat.
struct alignas(4) Place {
  std::uint16_t cell;
  std::uint16_t fraction;
};

/// All that the kernels need. The pointers, `recipe.models` among them, are to device memory.
struct Job {
  Plane pixels;
  int pixel_bytes;
  int first_byte;
  Grid grid;
  Recipe recipe;

  const Place* columns;
  const Place* rows;
  std::uint32_t* cells;  ///< Planes of pairs, each row by row.
  std::uint32_t* nodes;
  std::uint32_t* curves;
  int* brightest;  ///< The bits of a float, which order as it does.
  PeakTracker* peak;
};

/// Queues one frame's kernels. Throws std::runtime_error.
void launch_kernels(const Job& job, cudaStream_t stream);

}  // namespace satin::cuda
