#pragma once

#include <memory>

#include "smooth/backend.h"

namespace satin {

/// SIMD kernels, chosen for the CPU at run time. The output does not depend on the number of
/// threads, and smooth() allocates nothing.
std::unique_ptr<SmoothBackend> make_cpu_backend(const StreamShape& shape);

}  // namespace satin
