#include "bench/windowed_bilateral.h"

namespace satin::test {
namespace {

constexpr int kRadius = 4;
constexpr float kSigmaS = 2;
constexpr float kSigmaR = 25.5F;

__global__ void bilateral(const std::uint8_t* __restrict__ from, std::uint8_t* __restrict__ to,
                          int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  const float centre = from[y * width + x];
  float sum = 0;
  float weights = 0;
#pragma unroll
  for (int dy = -kRadius; dy <= kRadius; ++dy) {
#pragma unroll
    for (int dx = -kRadius; dx <= kRadius; ++dx) {
      const float value =
          from[min(max(y + dy, 0), height - 1) * width + min(max(x + dx, 0), width - 1)];
      const float weight =
          __expf((dx * dx + dy * dy) * (-0.5F / (kSigmaS * kSigmaS)) +
                 (value - centre) * (value - centre) * (-0.5F / (kSigmaR * kSigmaR)));
      sum += weight * value;
      weights += weight;
    }
  }
  to[y * width + x] = __float2int_rn(sum / weights);
}

}  // namespace

void launch_windowed_bilateral(const std::uint8_t* from, std::uint8_t* to, int width, int height,
                               cudaStream_t stream) {
  bilateral<<<dim3((width + 31) / 32, (height + 7) / 8), dim3(32, 8), 0, stream>>>(from, to, width,
                                                                                   height);
}

}  // namespace satin::test
