#include <cuda.h>
#include <cuda_runtime.h>

#include <cstdint>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "blocks.h"
#include "emulator.h"

// NOLINTBEGIN(readability-identifier-naming): these are CUDA's names.
struct CUstream_st {
  void run() {
    for (const auto& step : std::exchange(queued, {})) step();
  }
  std::vector<std::function<void()>> queued;
};

struct CUevent_st {
  unsigned flags;
  cudaStream_t stream;
};

namespace satin::emulator {
namespace {

using Blocks = std::map<const std::uint8_t*, std::vector<std::uint8_t>>;

struct Machine {
  std::recursive_mutex mutex;
  Faults faults;
  Counts counts;
  Blocks device;
  Blocks pinned;
  std::set<cudaStream_t> streams;
};

Machine& machine() {
  static Machine only;
  return only;
}

thread_local int contexts_pushed = 0;

/// A call that can fail.
template <typename Action>
cudaError_t attempt(const Action& action, bool needs_context = true) {
  const std::scoped_lock lock(machine().mutex);
  if (needs_context && contexts_pushed == 0) ++machine().counts.calls_without_context;
  int& calls = machine().faults.calls_until_failure;
  if (calls == 0) {
    for (cudaStream_t stream : machine().streams) stream->queued.clear();
    return cudaErrorUnknown;
  }
  if (calls > 0) --calls;
  action();
  return cudaSuccess;
}

/// Freeing waits for the whole device.
template <typename Action>
cudaError_t release(const Action& action) {
  const std::scoped_lock lock(machine().mutex);
  if (contexts_pushed == 0) ++machine().counts.calls_without_context;
  for (cudaStream_t stream : machine().streams) stream->run();
  action();
  return cudaSuccess;
}

cudaError_t allocate(Blocks& blocks, void** memory, std::size_t bytes) {
  return attempt([&] {
    std::vector<std::uint8_t> block(bytes, 0xA5);
    *memory = block.data();
    blocks.emplace(block.data(), std::move(block));
    ++machine().counts.allocations;
  });
}

bool is_in(const Blocks& blocks, const void* memory) {
  const auto* byte = static_cast<const std::uint8_t*>(memory);
  const auto after = blocks.upper_bound(byte);
  return after != blocks.begin() &&
         byte < std::prev(after)->first + std::prev(after)->second.size();
}

CUresult get_device(CUdevice* device, int number) {
  *device = number;
  return CUDA_SUCCESS;
}

CUresult create_context(CUcontext* /*context*/, unsigned /*flags*/, CUdevice /*device*/) {
  const cudaError_t error = attempt([] { ++machine().counts.contexts, ++contexts_pushed; }, false);
  return static_cast<CUresult>(error);
}

CUresult destroy_context(CUcontext /*context*/) {
  const std::scoped_lock lock(machine().mutex);
  --machine().counts.contexts;
  return CUDA_SUCCESS;
}

CUresult push_context(CUcontext /*context*/) {
  ++contexts_pushed;
  return CUDA_SUCCESS;
}

CUresult pop_context(CUcontext* /*context*/) {
  --contexts_pushed;
  return CUDA_SUCCESS;
}

}  // namespace

void set_faults(const Faults& faults) {
  const std::scoped_lock lock(machine().mutex);
  machine().faults = faults;
}

Counts counts() {
  const std::scoped_lock lock(machine().mutex);
  return machine().counts;
}

cudaError_t launch(const cudaLaunchConfig_t& config, std::function<void()> thread) {
  const dim3 blocks = config.gridDim;
  const dim3 threads = config.blockDim;
  if (threads.x * threads.y * threads.z - 1 >= 1024 || blocks.x == 0 || blocks.y - 1 >= 65535 ||
      blocks.z - 1 >= 65535) {
    return cudaErrorInvalidConfiguration;
  }
  return attempt([&] {
    ++machine().counts.launches;
    config.stream->queued.emplace_back(
        [=, thread = std::move(thread)] { run_grid(blocks, threads, thread); });
  });
}

}  // namespace satin::emulator

using namespace satin::emulator;

const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorInvalidConfiguration ? "invalid configuration" : "injected error";
}

cudaError_t cudaDriverGetVersion(int* version) {
  return attempt([&] { *version = machine().faults.has_driver ? 13000 : 0; }, false);
}

cudaError_t cudaGetDeviceCount(int* count) {
  return attempt([&] { *count = 1; }, false);
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** address, unsigned /*version*/,
                                             unsigned /*flags*/, void* /*status*/) {
  const std::map<std::string_view, void*> entries{
      {"cuDeviceGet", reinterpret_cast<void*>(get_device)},
      {"cuCtxCreate", reinterpret_cast<void*>(create_context)},
      {"cuCtxDestroy", reinterpret_cast<void*>(destroy_context)},
      {"cuCtxPushCurrent", reinterpret_cast<void*>(push_context)},
      {"cuCtxPopCurrent", reinterpret_cast<void*>(pop_context)}};
  return attempt([&] { *address = entries.at(name); }, false);
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  return allocate(machine().device, memory, bytes);
}

cudaError_t cudaFree(void* memory) {
  return release([&] { machine().device.erase(static_cast<std::uint8_t*>(memory)); });
}

cudaError_t cudaMallocHost(void** memory, std::size_t bytes) {
  return allocate(machine().pinned, memory, bytes);
}

cudaError_t cudaFreeHost(void* memory) {
  return release([&] { machine().pinned.erase(static_cast<std::uint8_t*>(memory)); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return attempt([&] { machine().streams.insert(*stream = new CUstream_st); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return attempt([&] { stream->run(); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return release([&] {
    machine().streams.erase(stream);
    delete stream;
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return attempt([&] { *event = new CUevent_st{flags, nullptr}; });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return attempt([&] { event->stream = stream; });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return attempt([&] {
    if ((event->flags & cudaEventBlockingSync) == 0) ++machine().counts.spinning_waits;
    event->stream->run();
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return release([&] { delete event; });
}

cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream) {
  return attempt([&] { stream->queued.emplace_back([=] { std::memset(memory, value, bytes); }); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                              std::size_t from_pitch, std::size_t width, std::size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
  return attempt([&] {
    const bool is_upload = kind == cudaMemcpyHostToDevice;
    if (!is_in(machine().device, is_upload ? to : from) || width > std::min(to_pitch, from_pitch)) {
      throw std::logic_error("a copy has the wrong direction or pitch");
    }
    const bool is_pinned = is_in(machine().pinned, is_upload ? from : to);
    machine().counts.bytes_copied += width * height;
    if (!is_pinned) machine().counts.unpinned_bytes_copied += width * height;

    // The runtime takes unpinned memory into its own before it returns.
    const auto* source = static_cast<const std::uint8_t*>(from);
    std::vector<std::uint8_t> staged;
    if (is_upload && !is_pinned) staged.assign(source, source + from_pitch * (height - 1) + width);
    const bool corrupts = machine().faults.corrupts_frames && !is_upload && height > 1;
    stream->queued.emplace_back([=] {
      auto* target = static_cast<std::uint8_t*>(to);
      for (std::size_t row = 0; row < height; ++row) {
        std::memcpy(target + row * to_pitch,
                    (staged.empty() ? source : staged.data()) + row * from_pitch, width);
      }
      if (corrupts) target[to_pitch] ^= 0x10;
    });
  });
}
// NOLINTEND(readability-identifier-naming)
