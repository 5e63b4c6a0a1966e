// The CUDA back end in a stream, on an emulated GPU that can be made to fail.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <future>
#include <thread>

#include "../../cuda/handles.h"
#include "emulator.h"
#include "satin/cuda.h"
#include "satin/device_smoother.h"
#include "smooth/training/untrained.h"
#include "support/element.h"
#include "support/filtering.h"

namespace satin::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr int kWidth = 97;  // Odd, so that rows in device memory are not all aligned.
constexpr int kHeight = 64;
constexpr SmoothSettings kSettings{.sigma_s = 0.08, .strength = 1};

Picture scene_at(int time) {
  return make_scene(kWidth, kHeight, 1, time);
}

/// With a lamp from the second frame on, so that each frame depends on the peak of the last.
Picture room_at(int time) {
  const Picture room = relit(scene_at(time), 0.5);
  return Picture(room).paint(
      [&](int x, int y) { return time > 0 && x < 24 && y < 24 ? 255 : room.luma(x, y); });
}

class EmulatedGpu : public testing::Test {
 protected:
  void TearDown() override {
    emulator::set_faults({});
    EXPECT_EQ(emulator::counts().contexts, 0);
    EXPECT_EQ(emulator::counts().calls_without_context, at_first.calls_without_context);
  }

  static void expect_alike(Stream& stream, Stream& on_cpu, int time) {
    EXPECT_LE(difference(stream.filter(room_at(time)), on_cpu.filter(room_at(time))).largest, 1)
        << "frame " << time;
  }

  static std::string backend_of(const Stream& stream) { return stream.smoother.stats().backend; }

  emulator::Counts at_first = emulator::counts();
};

TEST_F(EmulatedGpu, TakesOverAndHandsBackAtAnyFrame) {
  Stream stream{kSettings, cuda::open_gpu};
  Stream on_cpu{kSettings};
  for (int time = 0; time < 12; ++time) {
    const bool wants_cpu = time >= 4 && time < 8;
    stream.settings.backend = wants_cpu ? BackendChoice::kCpu : BackendChoice::kAuto;
    on_cpu.settings.sigma_r = stream.settings.sigma_r = 0.04 + 0.02 * time;
    expect_alike(stream, on_cpu, time);
    EXPECT_EQ(backend_of(stream), wants_cpu ? "cpu" : "cuda");
    EXPECT_EQ(emulator::counts().contexts, wants_cpu ? 0 : 1);
  }
  EXPECT_EQ(stream.smoother.stats().fallback, "");
}

TEST_F(EmulatedGpu, ALiveStreamBeginsOnTheCpu) {
  std::promise<void> driver_loads;
  Stream stream{kSettings, [loaded = driver_loads.get_future().share()] {
                  loaded.wait();
                  return cuda::open_gpu();
                }};
  stream.smoother.set_live(true);
  for (int time = 0; time < 3; ++time) EXPECT_NE(stream.filter(scene_at(time)), scene_at(time));
  EXPECT_EQ(backend_of(stream), "cpu");

  driver_loads.set_value();
  while (backend_of(stream) == "cpu") {
    ASSERT_EQ(stream.smoother.stats().fallback, "");
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    stream.filter(scene_at(0));
  }
}

TEST_F(EmulatedGpu, AFrameMovesOnlyItsLumaAllocatesNothingAndSleeps) {
  Stream stream{kSettings, cuda::open_gpu};
  const Picture picture = Picture(PixelFormat::kI420, kWidth, kHeight, 32).paint(scene_at(0));
  stream.filter(picture);
  const emulator::Counts before = emulator::counts();
  stream.filter(picture);
  const emulator::Counts after = emulator::counts();
  EXPECT_EQ(after.bytes_copied - before.bytes_copied,
            std::size_t{2} * kWidth * kHeight + sizeof(PeakTracker));
  EXPECT_EQ(after.allocations, before.allocations);
  EXPECT_EQ(after.launches - before.launches, 5);
  EXPECT_EQ(after.spinning_waits, 0);
}

TEST_F(EmulatedGpu, InstancesShareOneContext) {
  Stream first{kSettings, cuda::open_gpu};
  Stream second{kSettings, cuda::open_gpu};
  EXPECT_EQ(first.filter(scene_at(0)), second.filter(scene_at(0)));
  EXPECT_EQ(emulator::counts().contexts, 1);
}

TEST_F(EmulatedGpu, AutoSaysWhyItIsOnTheCpu) {
  for (const auto& [faults, reason] :
       {std::pair{emulator::Faults{.has_driver = false}, "no NVIDIA driver"},
        {{.corrupts_frames = true}, "disagree"},
        {{.calls_until_failure = 7}, "cannot make a context"},
        {{.calls_until_failure = 12}, "injected error"}}) {
    emulator::set_faults(faults);
    Stream stream{kSettings, cuda::open_gpu};
    EXPECT_EQ(stream.filter(scene_at(0)), Stream{kSettings}.filter(scene_at(0)));
    EXPECT_EQ(backend_of(stream), "cpu");
    EXPECT_THAT(stream.smoother.stats().fallback, AllOf(HasSubstr("CUDA"), HasSubstr(reason)));
    EXPECT_EQ(emulator::counts().contexts, 0);
  }
}

// Two frames' worth of calls, the second with new models to upload.
TEST_F(EmulatedGpu, AnErrorAtAnyCallLosesNoFrame) {
  Stream stream{kSettings, cuda::open_gpu};
  Stream on_cpu{kSettings};
  int time = 0;
  for (int calls = 0; calls < 14; ++calls) {
    SCOPED_TRACE(calls);
    emulator::set_faults({});
    for (const BackendChoice choice : {BackendChoice::kCpu, BackendChoice::kAuto}) {
      stream.settings.backend = choice;
      expect_alike(stream, on_cpu, time++);
    }
    ASSERT_EQ(backend_of(stream), "cuda");

    emulator::set_faults({.calls_until_failure = calls});
    for (const double sigma_r : {0.05, 0.1}) {
      on_cpu.settings.sigma_r = stream.settings.sigma_r = sigma_r;
      expect_alike(stream, on_cpu, time++);
    }
    EXPECT_EQ(backend_of(stream), "cpu");
    EXPECT_THAT(stream.smoother.stats().fallback, HasSubstr("injected error"));
  }
}

TEST_F(EmulatedGpu, TakesRowsFromTheBottomUp) {
  const auto filter_upside_down = [](const GpuOpener& open_gpu) {
    Picture picture = scene_at(0);
    Frame frame = picture.frame();
    frame.planes[0] = {frame.planes[0].row(kHeight - 1), -kWidth};
    Smoother({}, open_gpu).process(frame, kSettings, kFrameTime);
    return picture;
  };
  EXPECT_LE(difference(filter_upside_down(cuda::open_gpu), filter_upside_down({})).largest, 1);
}

TEST_F(EmulatedGpu, AnExplicitChoiceThatFailsIsAnElementError) {
  Element element("backend=cuda");
  element.negotiate(PixelFormat::kNv12, kWidth, kHeight);
  element.filter(scene_at(0));
  emulator::set_faults({.calls_until_failure = 0});
  EXPECT_FALSE(element.push(make_buffer(element.info(), scene_at(0))));
  EXPECT_THAT(element.take_error(), AllOf(HasSubstr("CUDA"), HasSubstr("injected error")));
}

TEST_F(EmulatedGpu, UpstreamGetsPinnedMemoryOnceTheGpuIsInUse) {
  register_elements();
  const gst::Handle<GstElement> pipeline(gst_parse_launch(
      "videotestsrc num-buffers=20 ! video/x-raw,format=GRAY8,width=320,height=240 ! satinsmooth "
      "sigma-s=0.1 ! fakesink",
      nullptr));
  gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
  const Message end(
      gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline.get()), GST_CLOCK_TIME_NONE,
                                 static_cast<GstMessageType>(GST_MESSAGE_EOS | GST_MESSAGE_ERROR)));
  EXPECT_EQ(GST_MESSAGE_TYPE(end.get()), GST_MESSAGE_EOS);
  gst_element_set_state(pipeline.get(), GST_STATE_NULL);

  const auto pinned_bytes = [](const emulator::Counts& counts) {
    return counts.bytes_copied - counts.unpinned_bytes_copied;
  };
  EXPECT_GE(pinned_bytes(emulator::counts()) - pinned_bytes(at_first),
            std::size_t{18} * 2 * 320 * 240);
}

// It runs in the caller's context, which here is the runtime's own.
TEST(EmulatedDeviceSmoother, FiltersDeviceMemoryOnTheCallersStream) {
  const Picture scene = scene_at(0);
  const cuda::Stream stream = cuda::make_stream();
  const auto pixels = cuda::allocate<std::uint8_t>(scene.bytes().size());
  const Frame frame{PixelFormat::kGray8, kWidth, kHeight, {{{pixels.get(), kWidth}}}};
  cuda::DeviceSmoother smoother;
  const auto filter = [&] {
    Picture result = scene;
    cuda::upload<std::uint8_t>(scene.bytes(), pixels.get(), stream.get());
    const std::size_t copied = emulator::counts().bytes_copied;
    smoother.process(frame, kSettings, kFrameTime, stream.get());
    EXPECT_LT(emulator::counts().bytes_copied - copied, scene.bytes().size());
    cudaMemcpyAsync(result.bytes().data(), pixels.get(), result.bytes().size(),
                    cudaMemcpyDeviceToHost, stream.get());
    cudaStreamSynchronize(stream.get());
    return result;
  };

  EXPECT_LT(difference(filter(), filtered(scene, kSettings, untrained_bank({}))).mean, 0.01);
  smoother.train(scene.frame(), kSettings);
  EXPECT_LT(difference(filter(), Stream{kSettings}.filter(scene)).mean, 0.01);
}

}  // namespace
}  // namespace satin::test
