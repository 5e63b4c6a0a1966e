#pragma once

#include <memory>

#include "satin/gpu.h"

namespace satin::cuda {

/// The first NVIDIA GPU, for a Smoother. Its context is shared by all who hold one, and goes with
/// the last. It is slow, and throws std::runtime_error with the cause if there is none to use.
std::shared_ptr<Gpu> open_gpu();

}  // namespace satin::cuda
