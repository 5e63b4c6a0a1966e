#include "smooth/backend_keeper.h"

#include <stdexcept>
#include <utility>

#include "smooth/cpu/cpu_backend.h"
#include "smooth/startup_test.h"

namespace satin {

void BackendKeeper::prepare(BackendChoice choice, const StreamShape& shape, bool is_live) {
  if (std::exchange(choice_, choice) != choice) fallback_.clear();  // Worth another try.
  if (std::exchange(shape_, shape) != shape) backend_.reset();
  if (choice == BackendChoice::kCpu && gpu_) {
    backend_.reset();
    gpu_.reset();
  }

  try {
    look_for_gpu(is_live);
    if (!backend_) make_backend();
  } catch (const std::runtime_error& error) {
    give_up_gpu(error);
  }
}

void BackendKeeper::look_for_gpu(bool is_live) {
  const bool is_wanted = choice_ != BackendChoice::kCpu && !gpu_ && fallback_.empty();
  if (is_wanted && !opening_) {
    if (!open_gpu_) throw std::runtime_error("CUDA: this program does not use it");
    opening_ = std::make_unique<BackgroundJob>("satin-gpu", [this](const std::stop_token& stop) {
      const std::shared_ptr<Gpu> gpu = open_gpu_();
      if (stop.stop_requested()) return;
      compare_backends([&](const StreamShape& shape) { return gpu->make_backend(shape); },
                       make_cpu_backend);
      opened_ = gpu;
    });
    opening_->start();
  }
  if (!opening_ || ((is_live || !is_wanted) && !opening_->is_done())) return;

  const std::unique_ptr<BackgroundJob> job = std::move(opening_);
  if (is_wanted) {
    job->collect();
    backend_.reset();
    gpu_ = opened_;
  }
  opened_.reset();
}

void BackendKeeper::make_backend() {
  backend_ = gpu_ ? gpu_->make_backend(shape_) : make_cpu_backend(shape_);
}

void BackendKeeper::smooth(const Frame& frame, const Recipe& recipe, PeakTracker& peak) {
  try {
    backend_->smooth(frame, recipe, peak);
  } catch (const std::runtime_error& error) {
    give_up_gpu(error);
    backend_->smooth(frame, recipe, peak);
  }
}

void BackendKeeper::give_up_gpu(const std::exception& error) {
  if (gpu_) backend_.reset();
  gpu_.reset();
  if (choice_ == BackendChoice::kCuda) {
    throw std::runtime_error(std::string("backend=cuda cannot run; use auto or cpu. ") +
                             error.what());
  }
  fallback_ = error.what();
  if (!backend_) make_backend();
}

}  // namespace satin
