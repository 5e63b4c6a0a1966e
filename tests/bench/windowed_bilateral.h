#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace satin::test {

/// The peer: equation 1 over a window of 9 x 9, a thread for each pixel of a tightly packed plane.
void launch_windowed_bilateral(const std::uint8_t* from, std::uint8_t* to, int width, int height,
                               cudaStream_t stream);

}  // namespace satin::test
