// Owning types for the CUDA runtime. Each must be made and destroyed in one context.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

namespace satin::cuda {

inline void check(cudaError_t error, const char* action) {
  if (error == cudaSuccess) return;
  throw std::runtime_error(std::string("CUDA: cannot ") + action + ": " +
                           cudaGetErrorString(error));
}

struct Release {
  void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
  void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
};
using Stream = std::unique_ptr<CUstream_st, Release>;
using Event = std::unique_ptr<CUevent_st, Release>;

inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "make a stream");
  return Stream(stream);
}

inline Event make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "make an event");
  return Event(event);
}

struct FreeOnDevice {
  void operator()(void* memory) const { cudaFree(memory); }
};
template <typename T>
using DeviceArray = std::unique_ptr<T, FreeOnDevice>;

template <typename T>
DeviceArray<T> allocate(std::size_t count) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(T)), "allocate GPU memory");
  return DeviceArray<T>(static_cast<T*>(memory));
}

struct FreePinned {
  void operator()(void* memory) const { cudaFreeHost(memory); }
};
template <typename T>
using PinnedArray = std::unique_ptr<T, FreePinned>;

template <typename T>
PinnedArray<T> allocate_pinned(std::size_t count) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, count * sizeof(T)), "pin memory");
  return PinnedArray<T>(static_cast<T*>(memory));
}

/// `values` must not be pinned: only then has the runtime read them by the time that this returns.
template <typename T>
void upload(std::span<const T> values, T* device, cudaStream_t stream) {
  check(cudaMemcpyAsync(device, values.data(), values.size_bytes(), cudaMemcpyHostToDevice, stream),
        "upload");
}

}  // namespace satin::cuda
