// Stands in for the back end in a build without the CUDA toolkit.

#include <stdexcept>

#include "satin/cuda.h"

namespace satin::cuda {

std::shared_ptr<Gpu> open_gpu() {
  throw std::runtime_error("CUDA: this build of Satin was made without the toolkit");
}

}  // namespace satin::cuda
