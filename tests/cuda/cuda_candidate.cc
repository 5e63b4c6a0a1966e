#include "core/kernel_checker.h"
#include "satin/cuda.h"

namespace satin::test {
namespace {

MakeBackend open() {
  return [gpu = cuda::open_gpu()](const StreamShape& shape) { return gpu->make_backend(shape); };
}

INSTANTIATE_TEST_SUITE_P(Gpu, KernelChecker, testing::Values(Candidate{SATIN_GPU_NAME, open}),
                         name_of_candidate);

}  // namespace
}  // namespace satin::test
