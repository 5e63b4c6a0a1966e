#include "smooth/cpu/cpu_backend.h"

#include <algorithm>
#include <thread>
#include <vector>

#include "smooth/cpu/band_filter.h"
#include "smooth/cpu/pixel_kernels.h"
#include "threads/worker_pool.h"

namespace satin {
namespace cpu {
namespace {

// A smaller share is filtered in little more time than it takes to wake a thread.
constexpr int kPixelsPerThread = 1920 * 1080;
constexpr int kMaxAutomaticThreads = 4;
constexpr int kMaxThreads = 64;

int choose_threads(const StreamShape& shape) {
  const Grid& grid = shape.grid;
  const int cores = static_cast<int>(std::thread::hardware_concurrency());
  const int automatic =
      std::min({grid.x.pixels * grid.y.pixels / kPixelsPerThread, cores, kMaxAutomaticThreads});
  return std::clamp(shape.threads > 0 ? shape.threads : automatic, 1,
                    std::min(grid.y.cells, kMaxThreads));
}

/// One thread's rows of cells, and its working memory.
struct Band {
  Band(const PixelLayout& pixels, const Grid& grid, int index, int count)
      : first(grid.y.cells * index / count),
        end(grid.y.cells * (index + 1) / count),
        sampling(pixels, grid),
        brightness(RowLayout(grid.x), 1),
        filter(pixels, grid) {}

  int first;
  int end;
  SampleImage::Scratch sampling;
  SpanSums brightness;
  BandFilter filter;
};

class CpuBackend final : public SmoothBackend {
 public:
  explicit CpuBackend(const StreamShape& shape)
      : samples_(layout_of(shape.format), shape.grid),
        sigmas_(shape.grid),
        workers_(choose_threads(shape)) {
    for (int index = 0; index < workers_.size(); ++index) {
      bands_.emplace_back(layout_of(shape.format), shape.grid, index, workers_.size());
    }
  }

  [[nodiscard]] BackendInfo info() const override {
    return {"cpu", simd_target_name(), workers_.size()};
  }

  // Two passes, since the map needs the whole frame before any pixel can be filtered.
  void smooth(const Frame& frame, const Recipe& recipe, PeakTracker& peak) override {
    workers_.run([&](int index) {
      Band& band = bands_[index];
      for (int cell_row = band.first; cell_row < band.end; ++cell_row) {
        samples_.sample(frame, cell_row, band.sampling);
        sigmas_.measure(recipe, cell_row, samples_.rows(cell_row), band.brightness);
      }
    });
    sigmas_.finish(recipe, peak);
    weights_.fill(recipe);

    const FramePlan plan{recipe, weights_, samples_, sigmas_};
    workers_.run([&](int index) {
      Band& band = bands_[index];
      band.filter.filter(frame, plan, band.first, band.end);
    });
  }

 private:
  WeightTable weights_;
  SampleImage samples_;
  SigmaMapper sigmas_;
  std::vector<Band> bands_;
  WorkerPool workers_;
};

}  // namespace
}  // namespace cpu

std::unique_ptr<SmoothBackend> make_cpu_backend(const StreamShape& shape) {
  return std::make_unique<cpu::CpuBackend>(shape);
}

}  // namespace satin
