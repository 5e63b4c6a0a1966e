#pragma once

#include <cuda_runtime.h>

namespace satin::emulator {

/// Calls `thread` for each thread of each block, with its indices set.
void run_grid(dim3 blocks, dim3 threads, const std::function<void()>& thread);

}  // namespace satin::emulator
