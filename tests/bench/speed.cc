// Times the element beside OpenCV's guided filter. Each row reports how many times faster it is
// than the peer's best run on a 1080p luma plane, pixel for pixel.

#include <benchmark/benchmark.h>
#include <hwy/targets.h>
#include <malloc.h>

#include <opencv2/ximgproc/edge_filter.hpp>

#include <algorithm>
#include <chrono>
#include <limits>
#include <string>

#include "satin/smoother.h"
#include "smooth/training/trainer.h"
#include "smooth/training/untrained.h"
#include "support/clips.h"
#include "support/element.h"

namespace satin::test {
namespace {

struct Case {
  std::string properties{};
  PixelFormat format = PixelFormat::kI420;
  int height = 1080;
  std::int64_t simd = 0;  // A Highway target, or 0 for the best.
  bool shared = false;    // As a decoder's frames are: they must be copied.
};

template <typename Action>
double seconds_of(const Action& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return Seconds(std::chrono::steady_clock::now() - start).count();
}

/// A real frame if there is one. The filter's time does not depend on the picture.
Picture make_input(int height) {
  for (const auto& clip : find_clips()) {
    if (clip.stem() == "studio_1080p") return read_clip(clip, 1, height).front();
  }
  return make_scene(height * 16 / 9, height);
}

double time_guided_filter(Picture& input) {
  const cv::Mat luma(input.height(), input.width(), CV_8U, input.bytes().data());
  static cv::Mat output;
  return seconds_of([&] { cv::ximgproc::guidedFilter(luma, luma, output, 11, 25.5 * 25.5); });
}

double best_guided_seconds_per_pixel() {
  static const double best = [] {
    Picture input = make_input(1080);
    double least = std::numeric_limits<double>::max();
    for (int run = 0; run < 60; ++run) least = std::min(least, time_guided_filter(input));
    return least / (input.width() * input.height());
  }();
  return best;
}

void guided_filter(benchmark::State& state) {
  Picture input = make_input(1080);
  for ([[maybe_unused]] auto _ : state) state.SetIterationTime(time_guided_filter(input));
  state.counters["best_ms"] = 1000 * best_guided_seconds_per_pixel() * 1920 * 1080;
}

void copy_luma(benchmark::State& state) {
  const Picture input = make_input(1080);
  Picture output = input;
  for ([[maybe_unused]] auto _ : state) {
    state.SetIterationTime(
        seconds_of([&] { std::ranges::copy(input.bytes(), output.bytes().begin()); }));
    benchmark::DoNotOptimize(output.bytes().data());
  }
}

/// From push to pull, self-checks included. Each frame is freshly written, as a source's would be.
void element(benchmark::State& state, const Case& setup) {
  const double peer = best_guided_seconds_per_pixel();
  if (setup.simd != 0 && (hwy::SupportedTargets() & setup.simd) == 0) {
    state.SkipWithError("this CPU lacks the instruction set");
    return;
  }
  const Picture input = make_input(setup.height);
  hwy::SetSupportedTargetsForTest(setup.simd);
  Element smooth("threads=1 " + setup.properties);
  smooth.negotiate(setup.format, input.width(), input.height());
  const Buffer original = make_buffer(smooth.info(), input);
  smooth.filter(input);  // Trains.

  double total = 0;
  for ([[maybe_unused]] auto _ : state) {
    Buffer frame(gst_buffer_copy_deep(original.get()));
    const Buffer reference(setup.shared ? gst_buffer_copy(frame.get()) : nullptr);
    const double seconds = seconds_of([&] { frame = smooth.push(std::move(frame)); });
    state.SetIterationTime(seconds);
    total += seconds;
  }
  hwy::SetSupportedTargetsForTest(0);
  state.counters["times_guided"] =
      peer * input.width() * input.height() * static_cast<double>(state.iterations()) / total;
}

void training(benchmark::State& state, const SmoothSettings& settings) {
  const Picture input = make_input(1080);
  const ModelBank untrained = untrained_bank(ModelKind::of(settings));
  for ([[maybe_unused]] auto _ : state) {
    state.SetIterationTime(seconds_of([&] { train(input.frame(), settings.sigma_s, untrained); }));
  }
}

template <typename Function, typename... Arguments>
benchmark::internal::Benchmark* add(const std::string& name, Function function,
                                    Arguments... arguments) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library's registry owns it.
  return benchmark::RegisterBenchmark(name.c_str(), function, arguments...)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

void add_element(const std::string& name, const Case& setup) {
  add("element/" + name, element, setup)->Iterations(setup.height > 1080 ? 200 : 1000);
}

void add_benchmarks() {
  add("copy_luma", copy_luma);
  add("guided_filter", guided_filter);
  add_element("default", {});
  add_element("shared_buffer", {.shared = true});
  for (const char* setting :
       {"sigma-map=uniform", "features=powers", "sigma-r=0.01", "sigma-r=0.05", "sigma-r=0.09",
        "sigma-r=0.15", "sigma-r=0.30", "sigma-s=0.002", "sigma-s=0.005", "sigma-s=0.007",
        "sigma-s=0.015", "sigma-s=0.02", "sigma-s=0.03", "sigma-s=0.1", "threads=2"}) {
    add_element(setting, {.properties = setting});
  }
  for (const PixelFormat format : {PixelFormat::kNv12, PixelFormat::kYuy2, PixelFormat::kUyvy,
                                   PixelFormat::kRgb, PixelFormat::kBgrx}) {
    add_element(std::string(layout_of(format).name), {.format = format});
  }
  for (const int height : {240, 360, 480, 720, 1440, 2160, 4320}) {
    add_element(std::to_string(height) + "p", {.height = height});
  }
  add_element("2160p/threads=2", {.properties = "threads=2", .height = 2160});
#if HWY_ARCH_X86
  add_element("AVX2", {.simd = HWY_AVX2});
  add_element("SSE4", {.simd = HWY_SSE4});
#endif
  add("training/default", training, SmoothSettings{});
  add("training/sigma-s=0.1", training, SmoothSettings{.sigma_s = 0.1});
  add("training/features=powers", training, SmoothSettings{.features = FeatureSet::kPowers});
}

}  // namespace
}  // namespace satin::test

int main(int argc, char** argv) {
  // The peer allocates on every call, and takes twice as long if malloc gives that memory back.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
  cv::setNumThreads(1);

  satin::test::add_benchmarks();
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
