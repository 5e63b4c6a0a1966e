// A program of its own, because it replaces malloc.

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <atomic>

#include "support/filtering.h"

namespace {

std::atomic<std::uint64_t> allocations = 0;  // NOLINT(*-non-const-global-variables)

}  // namespace

// NOLINTBEGIN(*-reserved-identifier,cert-dcl*,readability-*): glibc's names.
extern "C" void* __libc_malloc(std::size_t size);

extern "C" [[gnu::visibility("default")]] void* malloc(std::size_t size) noexcept {
  ++allocations;
  return __libc_malloc(size);
}
// NOLINTEND(*-reserved-identifier,cert-dcl*,readability-*)

namespace satin::test {
namespace {

long peak_kilobytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

TEST(Memory, StaysUnder32MegabytesAt1080p) {
  const Picture scene = make_scene(1920, 1080);
  const long before = peak_kilobytes();
  Smoother smoother;
  for (const double sigma_s : {0.01, 0.1, 0.002}) {
    smoother.process(scene.frame(), {.sigma_s = sigma_s}, Seconds(2));
  }
  EXPECT_EQ(smoother.stats().trainings, 3);
  EXPECT_LT(peak_kilobytes() - before, 32'000'000 / 1024);
}

TEST(Memory, FramesAndSelfChecksAllocateNothing) {
  const Picture scene = Picture(PixelFormat::kYuy2, 640, 360).paint(make_scene(640, 360));
  Picture picture = scene;
  Smoother smoother;
  const std::uint64_t at_first = allocations;
  smoother.process(picture.frame(), {.threads = 2}, kFrameTime);
  const std::uint64_t configured = allocations;
  ASSERT_GT(configured, at_first);

  for (int frame = 1; frame <= 60; ++frame) {
    std::ranges::copy(scene.bytes(), picture.bytes().begin());
    const SmoothSettings settings{
        .sigma_r = std::max(0.01, frame / 200.0),
        .sigma_map = frame % 7 == 0 ? SigmaMap::kUniform : SigmaMap::kLuma,
        .strength = frame / 60.0,
        .threads = 2};
    smoother.process(picture.frame(), settings, kFrameTime);
  }
  EXPECT_EQ(allocations, configured);
}

}  // namespace
}  // namespace satin::test
