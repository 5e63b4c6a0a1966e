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

void check_case(Gpu& gpu, const RandomCase& test_case) {
  const Frame input = test_case.picture.frame();
  const StreamShape shape{input.format,
                          make_grid(input.width, input.height, test_case.settings.sigma_s)};
  const ModelBank bank = trial_bank(ModelKind::of(test_case.settings));
  const auto result_of = [&](SmoothBackend& backend) {
    Picture picture = test_case.picture;
    PeakTracker peak;
    backend.smooth(picture.frame(), make_recipe(test_case.settings, bank, 0), peak);
    return picture.bytes();
  };
  if (!std::ranges::equal(result_of(*gpu.make_backend(shape)),
                          result_of(*make_reference_backend(shape)),
                          [](int a, int b) { return std::abs(a - b) <= 1; })) {
    std::ostringstream message;
    message << "more than one code value from the reference: " << test_case;
    throw std::runtime_error(message.str());
  }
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

  std::cout << std::setw(6) << height << std::fixed << std::setprecision(3);
  for (const double value :
       {settings.sigma_s, settings.sigma_r,
        gpu_milliseconds(stream,
                         [&] {
                           cudaMemcpyAsync(output.get(), input.get(), bytes,
                                           cudaMemcpyDeviceToDevice, stream);
                         }),
        gpu_milliseconds(
            stream,
            [&] { launch_windowed_bilateral(input.get(), output.get(), width, height, stream); }),
        gpu_milliseconds(stream,
                         [&] {
                           filter.enqueue({input.get(), width}, recipe, stream);
                         }),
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
