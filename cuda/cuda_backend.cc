// Frames in host memory: to the GPU, through the kernels, and back.

#include <cstdlib>
#include <mutex>
#include <optional>

#include "context.h"
#include "device_filter.h"
#include "satin/cuda.h"

namespace satin::cuda {
namespace {

constexpr int kRowAlignment = 256;

/// What lives in the context.
struct Resources {
  explicit Resources(const StreamShape& shape)
      : row_bytes(shape.grid.x.pixels * layout_of(shape.format).pixel_bytes),
        pitch(round_up(row_bytes, kRowAlignment)),
        pixels(allocate<std::uint8_t>(static_cast<std::size_t>(pitch) * shape.grid.y.pixels)),
        filter(shape, stream.get()) {}

  Stream stream = make_stream();
  Event done = make_event(cudaEventBlockingSync | cudaEventDisableTiming);
  int row_bytes;
  int pitch;
  DeviceArray<std::uint8_t> pixels;
  PinnedArray<PeakTracker> peak = allocate_pinned<PeakTracker>(1);
  DeviceFilter filter;
};

class CudaBackend final : public SmoothBackend {
 public:
  CudaBackend(std::shared_ptr<const Context> context, const StreamShape& shape)
      : context_(std::move(context)) {
    const Context::Scope scope(*context_);
    resources_.emplace(shape);
  }

  ~CudaBackend() override {
    const Context::Scope scope(*context_);
    resources_.reset();
  }

  [[nodiscard]] BackendInfo info() const override { return {"cuda", "none"}; }

  void smooth(const Frame& frame, const Recipe& recipe, PeakTracker& peak) override {
    const Context::Scope scope(*context_);
    Resources& gpu = *resources_;
    cudaStream_t stream = gpu.stream.get();
    const Plane device{gpu.pixels.get(), gpu.pitch};

    if (peak != peak_on_device_) gpu.filter.set_peak(peak, stream);
    copy(frame.planes[0], device, frame.height, cudaMemcpyHostToDevice);
    gpu.filter.enqueue(device, recipe, stream);
    check(cudaMemcpyAsync(gpu.peak.get(), gpu.filter.peak(), sizeof peak, cudaMemcpyDeviceToHost,
                          stream),
          "download");
    // Last, so that any earlier failure leaves the frame as it was for the CPU.
    copy(device, frame.planes[0], frame.height, cudaMemcpyDeviceToHost);
    const cudaError_t recorded = cudaEventRecord(gpu.done.get(), stream);
    if (recorded != cudaSuccess) cudaStreamSynchronize(stream);  // The frame is only borrowed.
    check(recorded, "filter a frame");
    check(cudaEventSynchronize(gpu.done.get()), "filter a frame");
    peak = peak_on_device_ = *gpu.peak;
  }

 private:
  void copy(const Plane& from, const Plane& to, int rows, cudaMemcpyKind kind) const {
    const Resources& gpu = *resources_;
    const auto copy_rows = [&](int first, int count) {
      check(cudaMemcpy2DAsync(to.row(first), std::abs(to.stride), from.row(first),
                              std::abs(from.stride), gpu.row_bytes, count, kind, gpu.stream.get()),
            "copy a frame");
    };
    if (from.stride > 0 && to.stride > 0) return copy_rows(0, rows);
    for (int row = 0; row < rows; ++row) copy_rows(row, 1);
  }

  std::shared_ptr<const Context> context_;
  std::optional<Resources> resources_;
  PeakTracker peak_on_device_;
};

class CudaGpu final : public Gpu {
 public:
  explicit CudaGpu(std::shared_ptr<const Context> context) : context_(std::move(context)) {}

  std::unique_ptr<SmoothBackend> make_backend(const StreamShape& shape) override {
    return std::make_unique<CudaBackend>(context_, shape);
  }

  std::shared_ptr<std::uint8_t> allocate_pinned(std::size_t bytes) override {
    const Context::Scope scope(*context_);
    return {cuda::allocate_pinned<std::uint8_t>(bytes).release(),
            [context = context_](std::uint8_t* memory) {
              const Context::Scope freeing(*context);
              FreePinned()(memory);
            }};
  }

 private:
  std::shared_ptr<const Context> context_;
};

}  // namespace

std::shared_ptr<Gpu> open_gpu() {
  // A context takes hundreds of megabytes, so a process has one at a time.
  static std::mutex mutex;
  static std::weak_ptr<const Context> shared;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<const Context> context = shared.lock();
  if (!context) shared = context = std::make_shared<Context>();
  return std::make_shared<CudaGpu>(context);
}

}  // namespace satin::cuda
