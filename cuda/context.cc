#include "context.h"

#include "handles.h"

namespace satin::cuda {
namespace {

/// Through the runtime, so that nothing links the driver. CUDA 11's signatures are the ones meant.
template <typename Function>
void find_in_driver(const char* name, Function*& function) {
  void* address = nullptr;
  check(cudaGetDriverEntryPointByVersion(name, &address, 11000, cudaEnableDefault, nullptr),
        "reach the driver");
  if (!address) throw std::runtime_error(std::string("CUDA: the driver lacks ") + name);
  function = reinterpret_cast<Function*>(address);
}

}  // namespace

Context::Context() {
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "reach the driver");
  if (driver == 0) throw std::runtime_error("CUDA: there is no NVIDIA driver");
  int devices = 0;
  check(cudaGetDeviceCount(&devices), "find a GPU");

  CUresult (*get_device)(CUdevice*, int) = nullptr;
  CUresult (*create)(CUcontext*, unsigned, CUdevice) = nullptr;
  find_in_driver("cuDeviceGet", get_device);
  find_in_driver("cuCtxCreate", create);
  find_in_driver("cuCtxDestroy", destroy_);
  find_in_driver("cuCtxPushCurrent", push_);
  find_in_driver("cuCtxPopCurrent", pop_);

  CUdevice device{};
  CUresult result = get_device(&device, 0);
  if (result == CUDA_SUCCESS) result = create(&handle_, CU_CTX_SCHED_BLOCKING_SYNC, device);
  // The two APIs number their errors alike.
  check(static_cast<cudaError_t>(result), "make a context");
  pop_(nullptr);
}

Context::~Context() {
  destroy_(handle_);
}

Context::Scope::Scope(const Context& context) : context_(context) {
  context_.push_(context_.handle_);
}

Context::Scope::~Scope() {
  context_.pop_(nullptr);
}

}  // namespace satin::cuda
