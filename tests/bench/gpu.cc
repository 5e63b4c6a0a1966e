// Checks a real GPU against the scalar reference and then, unless given --check, times it.

#include <algorithm>
#include <chrono>
#include <cstring>
#include <iomanip>
#include <iostream>
#include <sstream>

#include "bench/windowed_bilateral.h"
#include "device_filter.h"
#include "satin/cuda.h"
#include "smooth/reference_backend.h"
#include "smooth/startup_test.h"
#include "support/random_case.h"

namespace satin::test {
namespace {

constexpr int kRuns = 200;
constexpr unsigned kRandomCases = 300;

/// From pinned memory, from unpinned memory, and in device memory with the picture's own stride.
void check_case(Gpu& gpu, const RandomCase& test_case) {
  const std::vector<std::uint8_t>& input = test_case.picture.bytes();
  const Frame original = test_case.picture.frame();
  const StreamShape shape{original.format,
                          make_grid(original.width, original.height, test_case.settings.sigma_s)};
  const ModelBank bank = trial_bank(ModelKind::of(test_case.settings));
  const Recipe recipe = make_recipe(test_case.settings, bank, 0);
  const auto frame_in = [&](std::uint8_t* bytes) {
    Frame frame = original;
    frame.planes[0].data = bytes + (original.planes[0].data - input.data());
    return frame;
  };
  const auto filter_in = [&](std::uint8_t* bytes, SmoothBackend& backend) {
    std::ranges::copy(input, bytes);
    PeakTracker peak;
    backend.smooth(frame_in(bytes), recipe, peak);
    return bytes;
  };

  std::vector<std::uint8_t> expected(input.size());
  filter_in(expected.data(), *make_reference_backend(shape));
  const auto compare = [&](const char* path, const std::uint8_t* result) {
    if (std::equal(expected.begin(), expected.end(), result,
                   [](int a, int b) { return std::abs(a - b) <= 1; }))
      return;
    std::ostringstream message;
    message << "more than one code value from the reference in " << path
            << " memory: " << test_case;
    throw std::runtime_error(message.str());
  };

  std::vector<std::uint8_t> unpinned(input.size());
  compare("unpinned", filter_in(unpinned.data(), *gpu.make_backend(shape)));
  compare("pinned", filter_in(gpu.allocate_pinned(input.size()).get(), *gpu.make_backend(shape)));

  const cuda::Stream stream = cuda::make_stream();
  const auto device = cuda::allocate<std::uint8_t>(input.size());
  cuda::upload<std::uint8_t>(input, device.get(), stream.get());
  cuda::DeviceFilter filter(shape, stream.get());
  filter.enqueue(frame_in(device.get()).planes[0], recipe, stream.get());
  cuda::check(cudaMemcpyAsync(unpinned.data(), device.get(), input.size(), cudaMemcpyDeviceToHost,
                              stream.get()),
              "download");
  cuda::check(cudaStreamSynchronize(stream.get()), "filter a frame");
  compare("device", unpinned.data());
}

void check(Gpu& gpu) {
  compare_backends([&](const StreamShape& shape) { return gpu.make_backend(shape); },
                   make_reference_backend);
  for (unsigned seed = 0; seed < kRandomCases; ++seed) check_case(gpu, make_random_case(seed));
  check_case(gpu, {0, {}, make_scene(1920, 1080)});
  std::cout << "Within one code value of the reference on the start-up test, " << kRandomCases
            << " random cases and 1080p.\n";
}

/// The mean of many runs in a row, by the GPU's own clock.
template <typename Enqueue>
double gpu_milliseconds(cudaStream_t stream, const Enqueue& enqueue) {
  const cuda::Event start = cuda::make_event(cudaEventDefault);
  const cuda::Event end = cuda::make_event(cudaEventDefault);
  for (int run = 0; run < kRuns; ++run) enqueue();  // Brings the clocks up.
  cuda::check(cudaEventRecord(start.get(), stream), "time");
  for (int run = 0; run < kRuns; ++run) enqueue();
  cuda::check(cudaEventRecord(end.get(), stream), "time");
  cuda::check(cudaEventSynchronize(end.get()), "time");
  float elapsed = 0;
  cuda::check(cudaEventElapsedTime(&elapsed, start.get(), end.get()), "time");
  return elapsed / kRuns;
}

double host_milliseconds(SmoothBackend& backend, const Frame& frame, const Recipe& recipe) {
  PeakTracker peak;
  backend.smooth(frame, recipe, peak);
  const auto start = std::chrono::steady_clock::now();
  for (int run = 0; run < kRuns; ++run) backend.smooth(frame, recipe, peak);
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
             .count() /
         kRuns;
}

void print_row(Gpu& gpu, int height, const SmoothSettings& settings) {
  const Picture scene = make_scene(height * 16 / 9, height);
  const int width = scene.width();
  const std::size_t bytes = scene.bytes().size();
  const StreamShape shape{PixelFormat::kGray8, make_grid(width, height, settings.sigma_s)};
  const ModelBank bank = trial_bank({});
  const Recipe recipe = make_recipe(settings, bank, 0);

  const cuda::Stream owned_stream = cuda::make_stream();
  cudaStream_t stream = owned_stream.get();
  const auto input = cuda::allocate<std::uint8_t>(bytes);
  const auto output = cuda::allocate<std::uint8_t>(bytes);
  cuda::upload<std::uint8_t>(scene.bytes(), input.get(), stream);
  cuda::DeviceFilter filter(shape, stream);

  const auto backend = gpu.make_backend(shape);
  const auto pinned = gpu.allocate_pinned(bytes);
  std::memcpy(pinned.get(), scene.bytes().data(), bytes);

  // Each run of the kernels gets a fresh picture, since the cost of their atomics depends on it.
  const auto copy = [&] {
    cudaMemcpyAsync(output.get(), input.get(), bytes, cudaMemcpyDeviceToDevice, stream);
  };
  const double copying = gpu_milliseconds(stream, copy);
  const double copying_and_kernels = gpu_milliseconds(stream, [&] {
    copy();
    filter.enqueue({output.get(), width}, recipe, stream);
  });
  const double peer = gpu_milliseconds(
      stream, [&] { launch_windowed_bilateral(input.get(), output.get(), width, height, stream); });

  std::cout << std::setw(6) << height << std::fixed << std::setprecision(3);
  for (const double value :
       {settings.sigma_s, settings.sigma_r, copying, peer, copying_and_kernels - copying,
        host_milliseconds(*backend, {PixelFormat::kGray8, width, height, {{{pinned.get(), width}}}},
                          recipe),
        host_milliseconds(*backend, scene.frame(), recipe)}) {
    std::cout << std::setw(10) << value;
  }
  std::cout << '\n';
}

void print_table(Gpu& gpu) {
  cudaDeviceProp device{};
  cuda::check(cudaGetDeviceProperties(&device, 0), "name the GPU");
  std::cout << static_cast<const char*>(device.name) << ", milliseconds for a luma plane\n"
            << "  rows   sigma-s   sigma-r      copy  9x9 peer   kernels    pinned  unpinned\n";
  for (const int height : {720, 1080, 2160}) print_row(gpu, height, {});
  for (const double sigma_s : {0.002, 0.005, 0.03, 0.1}) print_row(gpu, 1080, {.sigma_s = sigma_s});
  for (const double sigma_r : {0.03, 0.3}) print_row(gpu, 1080, {.sigma_r = sigma_r});
}

}  // namespace
}  // namespace satin::test

int main(int argc, char** argv) try {
  const std::shared_ptr<satin::Gpu> gpu = satin::cuda::open_gpu();
  satin::test::check(*gpu);
  if (argc < 2 || std::string_view(argv[1]) != "--check") satin::test::print_table(*gpu);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
