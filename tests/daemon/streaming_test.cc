// The running daemon, judged by the frames that it writes.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <csignal>
#include <set>

#include "support/daemon.h"

namespace satin::test {
namespace {

using testing::HasSubstr;

constexpr int kWidth = 160;
constexpr int kHeight = 90;
constexpr std::size_t kFrameBytes = std::size_t{2} * kWidth * kHeight;

constexpr const char* kRecorder = "gst:filesink location=frames buffer-mode=unbuffered sync=false";
/// The same textured picture in every frame.
constexpr const char* kStill =
    "gst:videotestsrc pattern=snow num-buffers=1 ! "
    "video/x-raw,format=YUY2,width=160,height=90,colorimetry=bt601 ! "
    "imagefreeze is-live=true";

int luma(const std::string& frame, int x, int y) {
  return static_cast<std::uint8_t>(frame.at(2 * (y * kWidth + x)));
}

bool is_placeholder(const std::string& frame) {
  return frame.starts_with("\x2C\x80\x2C\x80") && frame.ends_with("\x2C\x80\x2C\x80");
}

std::size_t count_in(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

class Streaming : public testing::Test {
 protected:
  Streaming() { home.write("satin/satin.toml", "[output]\nwidth = 160\nheight = 90"); }

  void TearDown() override {
    if (daemon) {
      EXPECT_EQ(daemon->stop(), 0) << daemon->log();
    }
  }

  void start(const std::string& source, Arguments more = {}) {
    more.insert(more.end(), {"--source", source, "--output", kRecorder});
    daemon.emplace(home, more);
  }

  void launch(Arguments pipeline) const {
    pipeline.insert(pipeline.begin(), "gst-launch-1.0");
    ASSERT_EQ(Process(home, "launch", pipeline).wait(), 0) << home.read("launch.err");
  }

  [[nodiscard]] std::vector<std::string> frames() const {
    const std::string all = home.read("frames");
    std::vector<std::string> split;
    for (std::size_t at = 0; at + kFrameBytes <= all.size(); at += kFrameBytes)
      split.push_back(all.substr(at, kFrameBytes));
    return split;
  }

  /// One that is written after this call.
  [[nodiscard]] std::string next_frame() const {
    const std::size_t wanted = frames().size() + 5;
    EXPECT_TRUE(eventually([&] { return frames().size() >= wanted; }));
    return frames().back();
  }

  [[nodiscard]] std::string next_camera_frame() const {
    EXPECT_TRUE(daemon->streams());
    return next_frame();
  }

  [[nodiscard]] bool is_trained(int times) const {
    return eventually([&] { return daemon->status()["effects"]["smooth"]["trainings"] >= times; });
  }

  ScratchFolder home;
  std::optional<Daemon> daemon;
};

TEST_F(Streaming, ChangesLandWholeBetweenTwoFrames) {
  start(kStill);
  ASSERT_TRUE(daemon->streams() && is_trained(1));
  const std::array looks{Json{{"sigma-r", 0.05}, {"strength", 1}, {"sigma-map", "luma"}},
                         Json{{"sigma-r", 0.3}, {"strength", 0.4}, {"sigma-map", "uniform"}}};
  std::set<std::string> whole;
  for (const Json& look : looks) {
    daemon->call("set", look);
    whole.insert(next_frame());
  }
  ASSERT_EQ(whole.size(), 2);

  const std::size_t first = frames().size();
  RpcClient client({daemon->socket()});
  for (int turn = 0; frames().size() < first + 40; ++turn) client.call("set", looks.at(turn % 2));
  const std::vector<std::string> all = frames();
  for (std::size_t i = first; i < all.size(); ++i)
    ASSERT_TRUE(whole.contains(all[i])) << "frame " << i - first;
}

TEST_F(Streaming, ToggleShowsTheCameraUntouchedAndKeepsTheTuning) {
  start(kStill);
  ASSERT_TRUE(daemon->streams() && is_trained(1));
  const std::string smooth = next_frame();
  daemon->call("toggle");
  const std::string plain = next_frame();
  EXPECT_TRUE(plain != smooth);
  daemon->call("toggle");
  EXPECT_TRUE(next_frame() == smooth);
  daemon->call("preset", {{"name", "off"}});
  EXPECT_TRUE(next_frame() == plain);

  daemon->call("reset");
  EXPECT_EQ(daemon->call("retrain")["started"], true);
  EXPECT_TRUE(is_trained(2));
}

TEST_F(Streaming, KeepsTheAspectRatio) {
  start("gst:videotestsrc pattern=white ! video/x-raw,width=320,height=240,colorimetry=1:4:0:0");
  const std::string frame = next_camera_frame();  // Full-range 235 becomes 218.
  for (int x = 0; x < kWidth; ++x)
    ASSERT_EQ(luma(frame, x, 45), x >= 20 && x < 140 ? 218 : 16) << x;
}

TEST_F(Streaming, DropsCorruptMjpegFramesAndConvertsTheRange) {
  // Full range: the left half at 0, and the right at 255.
  std::string picture(kFrameBytes, '\x80');
  for (int i = 0; i < kWidth * kHeight; ++i) picture[i] = i % kWidth < kWidth / 2 ? '\0' : '\xFF';
  home.write("picture", picture);
  launch({"filesrc", "location=picture", "!", "rawvideoparse", "format=y42b", "width=160",
          "height=90", "colorimetry=1:4:0:0", "!", "jpegenc", "quality=100", "!", "filesink",
          "location=whole"});
  const std::string whole = home.read("whole");
  const std::string cut = whole.substr(0, whole.size() - 60);
  const std::string holed = whole.substr(0, whole.size() - 160) + whole.substr(whole.size() - 60);

  for (const std::string decoder : {"", " ! jpegdec"}) {
    // Only Satin's own decoder can tell that bytes are missing from the middle.
    for (int index = 0; const std::string& frame : {cut, whole, std::string(900, 'x'), whole,
                                                    decoder.empty() ? holed : cut, whole}) {
      home.write(std::to_string(index++) + ".jpg", frame);
    }
    start("gst:multifilesrc location=%d.jpg loop=true caps=image/jpeg,framerate=30/1" + decoder);
    ASSERT_TRUE(daemon->streams(20)) << daemon->log();
    EXPECT_GT(daemon->status()["frames_corrupt"], 10);
    EXPECT_THAT(daemon->log(), testing::Not(HasSubstr("no picture")));
    for (const std::string& frame : frames()) {
      if (is_placeholder(frame)) continue;
      ASSERT_EQ(std::pair(luma(frame, 10, 88), luma(frame, 150, 88)), std::pair(16, 235));
    }
  }
}

TEST_F(Streaming, DoesNotStayFittedToADarkStart) {
  start(
      "gst:concat name=both  videotestsrc pattern=black num-buffers=15 ! both.  videotestsrc "
      "pattern=zone-plate kx2=20 ky2=20 ! both.  both.");
  EXPECT_TRUE(daemon->streams() && is_trained(2)) << daemon->log();
}

TEST_F(Streaming, LoopsAFileWhoseNameIsJustText) {
  launch({"videotestsrc", "num-buffers=6", "pattern=ball", "!", "jpegenc", "!", "avimux", "!",
          "filesink", "location=clip"});
  rename(home / "clip", home / "a ! \"b\".avi");
  start("a ! \"b\".avi");
  EXPECT_TRUE(daemon->streams(30));
  EXPECT_THAT(daemon->log(), testing::Not(HasSubstr("no picture")));
}

TEST_F(Streaming, AMissingCameraGivesAPlaceholderThatSaysSoAndOneLogLine) {
  start("No Such Camera");
  ASSERT_TRUE(
      eventually([&] { return !daemon->status()["problem"].is_null() && frames().size() > 60; }));
  const std::string missing = frames().back();
  EXPECT_TRUE(is_placeholder(missing));
  EXPECT_GT(std::set(missing.begin(), missing.end()).size(), 10);  // It has words on it.
  EXPECT_EQ(daemon->status()["frames_out"], 0);
  EXPECT_EQ(count_in(daemon->log(), "No Such Camera"), 1);

  start("gst:nosuchelement");
  ASSERT_TRUE(eventually([&] { return !daemon->status()["problem"].is_null(); }));
  EXPECT_THAT(daemon->status()["problem"].get<std::string>(), HasSubstr("nosuchelement"));
  EXPECT_TRUE(next_frame() != missing);
}

TEST_F(Streaming, RecoversFromStreamErrorsAndLogsThemOnce) {
  start("gst:videotestsrc is-live=true ! identity error-after=10");
  EXPECT_TRUE(eventually([&] { return daemon->status()["frames_out"] > 30; }));
  EXPECT_EQ(count_in(daemon->log(), "Failed after iterations"), 1) << daemon->log();
}

TEST_F(Streaming, StatusFollowsTheFramesThroughAStall) {
  // Fifteen frames, and then none, with no error and no end.
  start(
      "gst:concat name=both  videotestsrc num-buffers=15 ! both.  appsrc format=time ! both.  "
      "both.");
  ASSERT_TRUE(eventually([&] { return !daemon->status()["problem"].is_null(); }));
  EXPECT_THAT(daemon->log(), HasSubstr("stopped giving frames"));
  EXPECT_TRUE(eventually([&] {
    const Json status = daemon->status();
    return status["state"] == "waiting" && status["fps"] == 0;
  }));
  EXPECT_TRUE(daemon->streams());
}

TEST_F(Streaming, DropsLateFramesRatherThanQueueing) {
  start(
      "gst:videotestsrc is-live=true ! "
      "video/x-raw,format=YUY2,width=960,height=540,framerate=500/1");
  daemon->call("set", {{"output.width", 1920}, {"output.height", 1080}, {"sigma-s", 0.002}});
  EXPECT_TRUE(eventually([&] { return daemon->status()["frames_dropped"] > 20; }));
}

TEST_F(Streaming, OutputsThatFailOrHangHarmNoOther) {
  ASSERT_EQ(mkfifo((home / "unread").c_str(), 0600), 0);
  start(kStill, {"--output", "gst:filesink location=/dev/full", "--output",
                 "gst:filesink location=unread", "--output", "/dev/null"});
  EXPECT_TRUE(daemon->streams(40));
  EXPECT_FALSE(is_placeholder(next_frame()));
  EXPECT_THAT(daemon->status()["outputs"][1]["detail"].get<std::string>(),
              HasSubstr("taking no frames"));
  EXPECT_EQ(count_in(daemon->log(), "No space left"), 1) << daemon->log();
  EXPECT_THAT(daemon->status()["outputs"][2]["detail"].get<std::string>(),
              HasSubstr("not a video device"));
}

TEST_F(Streaming, FallsBackToTheCpuAndSaysSo) {
  start(kStill);
  daemon->call("set", {{"backend", "cuda"}});
  ASSERT_TRUE(eventually([&] { return !daemon->status()["warnings"].empty(); }));
  EXPECT_THAT(daemon->status()["warnings"][0].get<std::string>(), HasSubstr("CUDA"));
  EXPECT_FALSE(is_placeholder(next_camera_frame()));
  EXPECT_EQ(daemon->status()["effects"]["smooth"]["backend"], "cpu");
}

TEST_F(Streaming, AReloadSwitchesTheSourceUnderARunningOutput) {
  const auto choose = [this](const std::string& pattern) {
    home.write(
        "satin/satin.toml",
        "output.width = 160\noutput.height = 90\ncamera.source = 'gst:videotestsrc pattern=" +
            pattern + "'");
  };
  choose("white");
  daemon.emplace(home, Arguments{"--output", kRecorder});
  EXPECT_EQ(luma(next_camera_frame(), 5, 5), 235);
  const std::size_t white = frames().size() - 1;

  choose("black");
  daemon->process().signal(SIGHUP);
  EXPECT_TRUE(eventually([&] { return luma(frames().back(), 5, 5) == 16; }));
  EXPECT_EQ(luma(frames().at(white), 5, 5), 235);
}

}  // namespace
}  // namespace satin::test
