#pragma once

#include <cuda_runtime.h>

#include <memory>

#include "satin/smoother.h"

namespace satin::cuda {

/// Smooths frames that are already in device memory, in the caller's context. It never copies or
/// waits for a frame, so it cannot train or check itself: it uses untrained models until it is
/// given a frame in host memory to train on. Everything throws as Smoother::process() does.
class DeviceSmoother {
 public:
  DeviceSmoother();
  DeviceSmoother(const DeviceSmoother&) = delete;
  DeviceSmoother& operator=(const DeviceSmoother&) = delete;
  ~DeviceSmoother();

  /// Trains before it returns. The models last until the feature set changes.
  void train(const Frame& host_frame, const SmoothSettings& settings);

  /// Queues the filter on `stream`, in place. Use one stream, or order the calls with events. It
  /// allocates, and so may wait, only for a new frame size, format or sigma-s.
  void process(const Frame& device_frame, const SmoothSettings& settings, Seconds elapsed,
               cudaStream_t stream);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace satin::cuda
