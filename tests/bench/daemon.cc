// Prints the daemon's figures for docs/performance.md. It measures the real programs from outside.

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <thread>

#include "support/clips.h"
#include "support/daemon.h"

namespace satin::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr const char* kSink = "gst:filesink location=/dev/null sync=false";
constexpr int kFrames = 60;

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

double percent_of_a_core(const Process& process, std::chrono::seconds span = 15s) {
  clockid_t clock = 0;
  clock_getcpuclockid(process.id(), &clock);
  const auto used = [clock] {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
  };
  std::this_thread::sleep_for(4s);  // Past the start.
  const double before = used();
  std::this_thread::sleep_for(span);
  return 100 * (used() - before) / static_cast<double>(span.count());
}

double peak_megabytes(const Process& process) {
  std::ifstream status(fmt::format("/proc/{}/status", process.id()));
  double kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kilobytes;
  }
  return kilobytes / 1024;
}

Arguments gst_launch(const std::string& pipeline) {
  return {"sh", "-c", "exec gst-launch-1.0 -q " + pipeline};
}

/// Writes 720p frames as a camera would send them: raw, and as JPEG.
void make_frames(const ScratchFolder& home) {
  std::string source = "videotestsrc horizontal-speed=2";
  for (const auto& clip : find_clips()) {
    if (clip.stem() != "living_room_720p") continue;
    create_symlink(absolute(clip), home / "clip");
    source = "filesrc location=clip ! decodebin";
  }
  Process(home, "launch",
          gst_launch(fmt::format("{} ! identity eos-after={} ! videoconvert ! "
                                 "video/x-raw,format=YUY2,width=1280,height=720 ! "
                                 "tee name=t ! queue ! multifilesink async=false location=%d.yuy2 "
                                 "t. ! queue ! jpegenc ! multifilesink async=false location=%d.jpg",
                                 source, kFrames + 1)))
      .wait();
}

void measure_stream(const ScratchFolder& home, const char* name, const std::string& source,
                    const std::string& decoder) {
  const double alone =
      percent_of_a_core(Process(home, "launch", gst_launch(source + decoder + " ! fakesink")));
  Daemon daemon(home, {"--source", "gst:" + source, "--output", kSink});
  const double whole = percent_of_a_core(daemon.process());
  const Json status = daemon.status();
  fmt::print(
      "{}: {:.1f}% of a core, less {:.1f}% for the source alone is {:.1f}%; {:.0f} MB; arrival to "
      "written "
      "{} ms, {} ms at the 99th percentile; {} fps, {} dropped\n",
      name, whole, alone, whole - alone, peak_megabytes(daemon.process()),
      to_text(status["ms_per_frame"]), to_text(status["ms_per_frame_p99"]), to_text(status["fps"]),
      to_text(status["frames_dropped"]));
}

void measure_idle_and_start(const ScratchFolder& home, const std::string& source) {
  Daemon daemon(home, {"--source", "gst:" + source, "--output", "pipewire"});
  fmt::print("idle, retrying PipeWire: {:.3f}% of a core\n", percent_of_a_core(daemon.process()));
  RpcClient client({daemon.socket()});
  for (const char* which : {"first", "second"}) {
    const Json before = client.call("status")["frames_out"];
    const Clock::time_point start = Clock::now();
    client.call("set", {{"camera.always-on", true}});
    while (client.call("status")["frames_out"] == before) std::this_thread::sleep_for(1ms);
    fmt::print("wanted to first frame, the {} time: {:.0f} ms\n", which, milliseconds_since(start));
    client.call("reset");
    std::this_thread::sleep_for(2s);
  }
}

void measure_control(const ScratchFolder& home, const std::string& source) {
  Daemon daemon(home, {"--source", "gst:" + source, "--output", kSink});
  std::this_thread::sleep_for(2s);
  std::vector<double> times;
  for (int turn = 0; turn < 101; ++turn) {
    const Clock::time_point start = Clock::now();
    run(home, "satinctl", {"set", "sigma-r", turn % 2 == 0 ? "0.08" : "0.1"});
    times.push_back(milliseconds_since(start));
  }
  std::ranges::sort(times);
  fmt::print("satinctl set, whole process: median {:.1f} ms, worst {:.1f} ms\n", times[50],
             times.back());

  std::list<RpcClient> clients;
  for (int i = 0; i < 50; ++i) clients.emplace_back(std::vector{daemon.socket()});
  const Json before = daemon.status();
  const Clock::time_point start = Clock::now();
  int changes = 0;
  while (changes < 10000) {
    for (RpcClient& client : clients) {
      std::this_thread::sleep_until(start + 1ms * changes++);
      client.call("set", {{"sigma-r", 0.05 + changes % 199 / 1000.0},
                          {"strength", 0.5 + changes % 7 / 20.0}});
    }
  }
  const Json after = daemon.status();
  const auto growth = [&](const char* field) {
    return after[field].get<int>() - before[field].get<int>();
  };
  fmt::print("{} changes from 50 clients in {:.0f} ms: {} frames out, {} dropped\n", changes,
             milliseconds_since(start), growth("frames_out"), growth("frames_dropped"));
}

}  // namespace
}  // namespace satin::test

int main() try {
  using namespace satin::test;
  const ScratchFolder home;
  make_frames(home);
  // The parser only stamps the frames, so that identity can pace them as a camera does.
  const std::string raw =
      "multifilesrc location=%d.yuy2 loop=true ! rawvideoparse format=yuy2 width=1280 height=720 "
      "framerate=30/1 "
      "colorimetry=bt601 ! identity sync=true";
  const std::string jpeg =
      "multifilesrc location=%d.jpg loop=true caps=image/jpeg,framerate=30/1 ! identity "
      "sleep-time=33200";
  measure_stream(home, "720p30 YUY2", raw, "");
  measure_stream(home, "720p30 MJPEG", jpeg, " ! jpegdec");
  measure_idle_and_start(home, raw);
  measure_control(home, raw);
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
