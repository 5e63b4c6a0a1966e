// The filter's stages as CUDA kernels. They decide only which thread does what: the arithmetic is
// that of the headers in smooth/, which the reference back end uses too.

#include "kernels.h"

#include "frame/luma.h"
#include "handles.h"
#include "smooth/features.h"
#include "smooth/stages.h"

// NOLINTBEGIN(*-c-arrays): shared memory cannot hold a type with a constructor.
namespace satin::cuda {
namespace {

using std::uint32_t;
using std::uint8_t;

__device__ int low_of(uint32_t pair) {
  return static_cast<int>(pair & 0xFFFF);
}

__device__ int high_of(uint32_t pair) {
  return static_cast<int>(pair >> 16);
}

__device__ uint32_t pair_of(int low, int high) {
  return static_cast<uint32_t>(low) | static_cast<uint32_t>(high) << 16;
}

__device__ std::size_t cell_index(const Grid& grid, int plane, int x, int y) {
  return (static_cast<std::size_t>(plane) * grid.y.cells + y) * grid.x.cells + x;
}

__device__ std::size_t node_index(const Grid& grid, int plane, int x, int y) {
  return (static_cast<std::size_t>(plane) * grid.y.nodes() + y) * grid.x.nodes() + x;
}

__device__ float brightness_at(const Job& job, std::size_t node) {
  const uint32_t pair = job.nodes[node];
  return node_brightness(low_of(pair), high_of(pair));
}

// Sample and reduce: a block for a run of cells in one row, a thread for each column of pixels.

constexpr int kReduceThreads = 128;

constexpr int cells_per_block(const Grid& grid) {
  return std::max(kReduceThreads / grid.x.cell_size, 1);
}

__global__ void reduce(const __grid_constant__ Job job) {
  // A word for each cell and knot holds what the samples just above that knot give to it and to the
  // next, so a sample costs one atomic addition.
  __shared__ uint32_t shares[kReduceThreads][kMaxKnots];
  const Grid& grid = job.grid;
  const Knots knots = job.recipe.knots;
  const auto thread = static_cast<int>(threadIdx.x);
  const auto cell_row = static_cast<int>(blockIdx.y);
  const int first_cell = static_cast<int>(blockIdx.x) * cells_per_block(grid);
  const int cells = std::min(cells_per_block(grid), grid.x.cells - first_cell);

  if (blockIdx.x == 0 && blockIdx.y == 0 && thread == 0) *job.brightest = 0;
  for (int i = thread; i < cells * kMaxKnots; i += kReduceThreads)
    shares[i / kMaxKnots][i % kMaxKnots] = 0;
  __syncthreads();

  const PixelLayout layout{{}, {}, job.pixel_bytes, job.first_byte};
  const int end = std::min((first_cell + cells) * grid.x.cell_size, grid.x.pixels);
  for (int x = first_cell * grid.x.cell_size + thread; x < end; x += kReduceThreads) {
    uint32_t* cell = shares[job.columns[x].cell - first_cell];
    const int phase = grid.column_phase(x);
    for (int run = cell_row * grid.sample_rows(); run < (cell_row + 1) * grid.sample_rows();
         ++run) {
      const int y = grid.row_with_phase(run, phase);
      if (y >= grid.y.pixels) break;
      const KnotShares sample =
          share_between_knots(luma_of(layout, job.pixels.row(y) + x * job.pixel_bytes), knots);
      atomicAdd(&cell[sample.knot], pair_of(sample.below, sample.above));
    }
  }
  __syncthreads();

  if (thread >= cells) return;
  const auto mass = [&](int knot) {
    const int from_below = knot > 0 ? high_of(shares[thread][knot - 1]) : 0;
    return knot < knots.count() ? low_of(shares[thread][knot]) + from_below : 0;
  };
  // The hats keep each sample's luma in their first moment, so brightness needs no sum of its own.
  int total = 0;
  int luma = 0;
  const int gain = grid.mass_gain(knots.spacing);
  for (int knot = 0; knot < knots.count(); knot += 2) {
    const int even = mass(knot);
    const int odd = mass(knot + 1);
    job.cells[cell_index(grid, 1 + knot / 2, first_cell + thread, cell_row)] =
        pair_of(gain * even, gain * odd);
    total += even + odd;
    luma += knot * even + (knot + 1) * odd;
  }
  job.cells[cell_index(grid, 0, first_cell + thread, cell_row)] =
      pair_of(scale_brightness(luma, grid), scale_brightness(total / knots.spacing * 255, grid));
}

// Blur, both ways at once: a block for a tile of one plane's nodes.

constexpr int kTileWidth = 32;
constexpr int kTileHeight = 16;
constexpr int kBlurRows = 8;  // Of threads.

template <typename Pairs>
__device__ uint32_t blur_pairs(const GridAxis& axis, const Pairs& pair_at_tap) {
  return pair_of(blur_taps(axis, [&](int tap) { return low_of(pair_at_tap(tap)); }),
                 blur_taps(axis, [&](int tap) { return high_of(pair_at_tap(tap)); }));
}

__global__ void blur(const __grid_constant__ Job job) {
  __shared__ uint32_t cells[kTileHeight + kMaxTaps][kTileWidth + kMaxTaps];
  __shared__ uint32_t across[kTileHeight + kMaxTaps][kTileWidth];
  __shared__ int brightest;
  const Grid& grid = job.grid;
  const auto column = static_cast<int>(threadIdx.x);
  const auto first_row = static_cast<int>(threadIdx.y);
  const auto plane = static_cast<int>(blockIdx.z);
  const int left = static_cast<int>(blockIdx.x) * kTileWidth;
  const int top = static_cast<int>(blockIdx.y) * kTileHeight;
  const int cell_rows = kTileHeight + grid.y.tap_count - 1;
  const bool is_first_thread = column == 0 && first_row == 0;

  if (is_first_thread) brightest = 0;
  for (int row = first_row; row < cell_rows; row += kBlurRows) {
    for (int i = column; i < kTileWidth + grid.x.tap_count - 1; i += kTileWidth) {
      const int x = left + grid.x.first_tap + i;
      const int y = top + grid.y.first_tap + row;
      const bool is_inside = x >= 0 && x < grid.x.cells && y >= 0 && y < grid.y.cells;
      cells[row][i] = is_inside ? job.cells[cell_index(grid, plane, x, y)] : 0;
    }
  }
  __syncthreads();

  for (int row = first_row; row < cell_rows; row += kBlurRows) {
    across[row][column] = blur_pairs(grid.x, [&](int tap) { return cells[row][column + tap]; });
  }
  __syncthreads();

  for (int row = first_row; row < kTileHeight; row += kBlurRows) {
    if (left + column >= grid.x.nodes() || top + row >= grid.y.nodes()) break;
    const uint32_t pair = blur_pairs(grid.y, [&](int tap) { return across[row + tap][column]; });
    job.nodes[node_index(grid, plane, left + column, top + row)] = pair;
    if (plane == 0)
      atomicMax(&brightest, __float_as_int(node_brightness(low_of(pair), high_of(pair))));
  }
  if (plane != 0) return;
  __syncthreads();
  if (is_first_thread) atomicMax(job.brightest, brightest);
}

// The map's peak: one block, with a thread for each probe.

__global__ void track_peak(const __grid_constant__ Job job) {
  __shared__ int totals[PeakTracker::kTallies];
  __shared__ int darkest;
  const auto probe = static_cast<int>(threadIdx.x);
  if (probe < PeakTracker::kTallies) totals[probe] = 0;
  if (probe == 0) darkest = __float_as_int(255);
  __syncthreads();

  const auto [x, y] = PeakTracker::place_of(probe, job.grid);
  const float brightness = brightness_at(job, node_index(job.grid, 0, x, y));
  const PeakTracker::Tally tally = job.peak->weigh(probe, brightness);
  for (int i = 0; i < PeakTracker::kTallies; ++i) atomicAdd(&totals[i], tally[i]);
  atomicMin(&darkest, __float_as_int(brightness));
  __syncthreads();

  if (probe != 0) return;
  PeakTracker::Tally total{};
  for (int i = 0; i < PeakTracker::kTallies; ++i) total[i] = totals[i];
  job.peak->settle(total, __int_as_float(darkest), __int_as_float(*job.brightest),
                   job.recipe.seconds);
}

// Map and predict: a block for a run of nodes, a thread for each word of a node's curve.

constexpr int kPredictNodes = 32;

__global__ void predict_curves(const __grid_constant__ Job job) {
  // Both have an odd number of words, so the nodes of a warp fall in different banks.
  __shared__ Histogram histograms[kPredictNodes];
  __shared__ Model models[kPredictNodes];
  const Recipe& recipe = job.recipe;
  const unsigned slot = threadIdx.x;
  const auto word = static_cast<int>(threadIdx.y);
  const std::size_t nodes = node_index(job.grid, 1, 0, 0);
  const std::size_t node = static_cast<std::size_t>(blockIdx.x) * kPredictNodes + slot;

  if (node < nodes) {
    for (int bin = 2 * word; bin < recipe.knots.count(); bin += 2 * static_cast<int>(blockDim.y)) {
      const uint32_t pair = job.nodes[(1 + bin / 2) * nodes + node];
      histograms[slot][bin] = static_cast<float>(low_of(pair));
      if (bin + 1 < kMaxKnots) histograms[slot][bin + 1] = static_cast<float>(high_of(pair));
    }
    if (word == 0) {
      const float position =
          recipe.sigma_map == SigmaMap::kLuma
              ? luma_map_position(brightness_at(job, node), job.peak->peak(), recipe.top_position)
              : recipe.top_position;
      models[slot] = blend_models(recipe.models, position);
    }
  }
  __syncthreads();

  if (node >= nodes) return;
  uint32_t steps = 0;
  for (int i = 0; i < 4 && 4 * word + i < recipe.knots.count(); ++i) {
    const auto byte =
        static_cast<uint8_t>(curve_steps(recipe, histograms[slot], 4 * word + i, models[slot]));
    steps |= static_cast<uint32_t>(byte) << (8 * i);
  }
  job.curves[node * kCurveWords + word] = steps;
}

// Apply: a thread for four pixels of a row, which it loads and stores as whole words where it can.

constexpr int kApplyPixels = 4;
constexpr int kApplyColumns = 64;
constexpr int kApplyRows = 4;

template <int kPixelBytes, int kFirstByte>
__global__ void apply(const __grid_constant__ Job job) {
  const auto left = static_cast<int>(blockIdx.x * kApplyColumns + threadIdx.x) * kApplyPixels;
  const auto y = static_cast<int>(blockIdx.y * kApplyRows + threadIdx.y);
  if (left >= job.grid.x.pixels || y >= job.grid.y.pixels) return;

  constexpr PixelLayout kLayout{{}, {}, kPixelBytes, kFirstByte};
  constexpr int kCurveBytes = 4 * kCurveWords;
  const Place row = job.rows[y];
  const int row_bytes = job.grid.x.nodes() * kCurveBytes;
  const auto* curves = reinterpret_cast<const std::int8_t*>(job.curves) +
                       static_cast<std::size_t>(row.cell) * row_bytes;
  const auto filter = [&](int x, uint8_t* pixel) {
    const Place column = job.columns[x];
    const auto steps = [&](int right, int down, int knot) {
      return int{__ldg(&curves[down * row_bytes + (column.cell + right) * kCurveBytes + knot])};
    };
    set_luma(
        kLayout, pixel,
        filter_luma(luma_of(kLayout, pixel), column.fraction, row.fraction, job.recipe, steps));
  };

  uint8_t* first = job.pixels.row(y) + left * kPixelBytes;
  if (left + kApplyPixels > job.grid.x.pixels || reinterpret_cast<std::uintptr_t>(first) % 4 != 0) {
    for (int x = left; x < std::min(left + kApplyPixels, job.grid.x.pixels); ++x) {
      filter(x, first + (x - left) * kPixelBytes);
    }
    return;
  }

  auto* words = reinterpret_cast<uint32_t*>(first);
  uint8_t bytes[kApplyPixels * kPixelBytes];
  for (int word = 0; word < kPixelBytes; ++word) {
    const uint32_t four = words[word];
    for (int i = 0; i < 4; ++i) bytes[4 * word + i] = static_cast<uint8_t>(four >> (8 * i));
  }
  for (int i = 0; i < kApplyPixels; ++i) filter(left + i, &bytes[i * kPixelBytes]);
  for (int word = 0; word < kPixelBytes; ++word) {
    uint32_t four = 0;
    for (int i = 0; i < 4; ++i) four |= static_cast<uint32_t>(bytes[4 * word + i]) << (8 * i);
    words[word] = four;
  }
}

using Kernel = void (*)(Job);

Kernel apply_for(int pixel_bytes, int first_byte) {
  const bool is_first = first_byte == 0;
  switch (pixel_bytes) {
    case 1:
      return apply<1, 0>;
    case 2:
      return is_first ? apply<2, 0> : apply<2, 1>;
    case 3:
      return is_first ? apply<3, 0> : apply<3, 2>;
    default:
      return is_first ? apply<4, 0> : apply<4, 2>;
  }
}

}  // namespace

void launch_kernels(const Job& job, cudaStream_t stream) {
  const auto launch = [&](Kernel kernel, dim3 blocks, dim3 threads) {
    cudaLaunchConfig_t config{};
    config.gridDim = blocks;
    config.blockDim = threads;
    config.stream = stream;
    check(cudaLaunchKernelEx(&config, kernel, job), "launch a kernel");
  };
  const Grid& grid = job.grid;
  const int knots = job.recipe.knots.count();

  launch(reduce, dim3(divide_up(grid.x.cells, cells_per_block(grid)), grid.y.cells),
         dim3(kReduceThreads));
  launch(blur,
         dim3(divide_up(grid.x.nodes(), kTileWidth), divide_up(grid.y.nodes(), kTileHeight),
              1 + divide_up(knots, 2)),
         dim3(kTileWidth, kBlurRows));
  if (job.recipe.sigma_map == SigmaMap::kLuma)
    launch(track_peak, dim3(1), dim3(PeakTracker::kProbes));
  launch(predict_curves, dim3(divide_up(grid.x.nodes() * grid.y.nodes(), kPredictNodes)),
         dim3(kPredictNodes, divide_up(knots, 4)));
  launch(apply_for(job.pixel_bytes, job.first_byte),
         dim3(divide_up(grid.x.pixels, kApplyColumns * kApplyPixels),
              divide_up(grid.y.pixels, kApplyRows)),
         dim3(kApplyColumns, kApplyRows));
}

}  // namespace satin::cuda
// NOLINTEND(*-c-arrays)
