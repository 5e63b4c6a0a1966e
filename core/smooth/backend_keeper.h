#pragma once

#include <memory>
#include <string>

#include "satin/gpu.h"
#include "smooth/backend.h"
#include "threads/background_job.h"

namespace satin {

/// Filters each frame on the back end that the settings ask for. A GPU is opened and tested in the
/// background. With `auto`, the CPU stands in until it is ready, and for good once it has failed.
class BackendKeeper {
 public:
  explicit BackendKeeper(GpuOpener open_gpu) : open_gpu_(std::move(open_gpu)) {}

  /// Gets ready for a frame. Unless the stream is live, it waits for the GPU. Throws
  /// std::runtime_error if CUDA is demanded and cannot run.
  void prepare(BackendChoice choice, const StreamShape& shape, bool is_live);

  /// As SmoothBackend::smooth(). Throws as prepare() does.
  void smooth(const Frame& frame, const Recipe& recipe, PeakTracker& peak);

  [[nodiscard]] BackendInfo info() const { return backend_->info(); }

  /// Null unless frames go to it.
  [[nodiscard]] const std::shared_ptr<Gpu>& gpu() const { return gpu_; }

  /// Why `auto` is not on the GPU, or empty.
  [[nodiscard]] const std::string& fallback() const { return fallback_; }

 private:
  void look_for_gpu(bool is_live);
  void make_backend();
  void give_up_gpu(const std::exception& error);

  GpuOpener open_gpu_;
  BackendChoice choice_ = BackendChoice::kCpu;
  StreamShape shape_;
  std::shared_ptr<Gpu> gpu_;
  std::unique_ptr<SmoothBackend> backend_;
  std::string fallback_;

  std::shared_ptr<Gpu> opened_;  // The job's, while it runs.
  std::unique_ptr<BackgroundJob> opening_;
};

}  // namespace satin
