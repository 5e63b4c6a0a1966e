// A stand-in for the part of the CUDA runtime that Satin uses, so that the real kernels and their
// launch code run on the host. It is as unforgiving as it can cheaply be:
//
// - Work on a stream is put off until somebody waits for it, so a missing wait shows.
// - Device memory is exactly as long as asked, for ASan, and starts full of rubbish.
// - A block's threads run one at a time between barriers, in an order that changes with each block.
// - A call without a current context, which would make a lasting one, is counted.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <functional>

// NOLINTBEGIN(readability-identifier-naming,*-non-const-global-variables): these are CUDA's names.
#define __global__
#define __device__
#define __grid_constant__
#define __shared__ static thread_local

struct dim3 {
  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  unsigned x, y, z;
};
inline thread_local dim3 threadIdx, blockIdx, blockDim;

void __syncthreads();

template <typename T>
T __ldg(const T* address) {
  return *address;
}
template <typename T>
void atomicAdd(T* address, T value) {
  *address += value;
}
inline void atomicMax(int* address, int value) {
  *address = std::max(*address, value);
}
inline void atomicMin(int* address, int value) {
  *address = std::min(*address, value);
}
inline int __float_as_int(float value) {
  return std::bit_cast<int>(value);
}
inline float __int_as_float(int bits) {
  return std::bit_cast<float>(bits);
}

enum cudaError_t { cudaSuccess = 0, cudaErrorInvalidConfiguration = 9, cudaErrorUnknown = 999 };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
using cudaStream_t = struct CUstream_st*;
using cudaEvent_t = struct CUevent_st*;
inline constexpr unsigned cudaStreamNonBlocking = 1;
inline constexpr unsigned cudaEventBlockingSync = 1;
inline constexpr unsigned cudaEventDisableTiming = 2;
inline constexpr unsigned cudaEnableDefault = 0;

struct cudaLaunchConfig_t {
  dim3 gridDim;
  dim3 blockDim;
  cudaStream_t stream = nullptr;
};

const char* cudaGetErrorString(cudaError_t error);
cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** address, unsigned version,
                                             unsigned flags, void* status);
cudaError_t cudaMalloc(void** memory, std::size_t bytes);
cudaError_t cudaFree(void* memory);
cudaError_t cudaMallocHost(void** memory, std::size_t bytes);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream);
cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                              std::size_t from_pitch, std::size_t width, std::size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream);

namespace satin::emulator {
cudaError_t launch(const cudaLaunchConfig_t& config, std::function<void()> thread);
}

template <typename... Parameters, typename... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               const Arguments&... arguments) {
  return satin::emulator::launch(*config, [=] { kernel(arguments...); });
}
// NOLINTEND(readability-identifier-naming,*-non-const-global-variables)
