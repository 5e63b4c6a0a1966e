// The running daemon, through its socket and through satinctl.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <list>

#include "support/daemon.h"

namespace satin::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

Arguments small_stream() {
  return {"--source", "gst:videotestsrc is-live=true", "--output", "gst:fakesink"};
}

class Control : public testing::Test {
 protected:
  Control() {
    home.write("satin/satin.toml", "output.width = 160\noutput.height = 90\nsigma-r = 0.05\n");
    daemon.emplace(home, small_stream());
  }

  void TearDown() override { EXPECT_EQ(daemon->stop(), 0) << daemon->log(); }

  Outcome satinctl(Arguments arguments) const {  // NOLINT(*-nodiscard)
    return run(home, "satinctl", std::move(arguments));
  }

  void expect_refusal(const Arguments& arguments, const std::string& words) const {
    const Outcome outcome = satinctl(arguments);
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr(words));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  }

  static std::string error_from(RpcClient& client) {
    return client.receive(60s).at("error").at("message");
  }

  ScratchFolder home;
  std::optional<Daemon> daemon;
};

TEST_F(Control, SetsAndGets) {
  EXPECT_EQ(
      satinctl({"set", "sigma-r", "0.08", "camera.brightness", "-5", "features", "powers"}).status,
      0);
  EXPECT_EQ(satinctl({"--json", "get", "smooth.sigma-r"}).out, "0.08\n");
  EXPECT_EQ(satinctl({"get", "features", "--json"}).out, "\"powers\"\n");
  EXPECT_THAT(satinctl({"get"}).out, HasSubstr("camera.brightness = -5\n"));
  satinctl({"reset", "sigma-r"});
  EXPECT_THAT(satinctl({"get", "--origin", "sigma-r"}).out,
              testing::ContainsRegex("0.05 +user, .*satin.toml:3"));
}

TEST_F(Control, ABadChangeIsRefusedWhole) {
  expect_refusal({"set", "sigma-r", "0.2", "strength", "7"}, "smooth.strength is 7; use 0 to 1");
  expect_refusal({"set", "sigma-r", "0.2", "strenght", "1"}, "did you mean smooth.strength?");
  expect_refusal({"set", "sigma-r"}, "has no value");
  expect_refusal({"preset", "glam"}, "natural");
  expect_refusal({"frobnicate"}, "frobnicate");
  EXPECT_THROW(daemon->call("reset", {{"name", "sigma-r"}}), rpc::Error);
  EXPECT_EQ(daemon->call("get", {{"key", "sigma-r"}}), 0.05);
}

TEST_F(Control, NoFileOrPipelineComesThroughTheSocket) {
  home.write("clip.mp4", "x");
  for (const std::string& source : {std::string("gst:videotestsrc"), (home / "clip.mp4").string(),
                                    std::string("camera:gst:fakesrc")}) {
    expect_refusal({"set", "camera.source", source}, "only be set in satin.toml");
    expect_refusal({"camera", source}, "only be set in satin.toml");
  }
  expect_refusal({"set", "output.targets", "gst:fakesink"}, "only be set in satin.toml");
}

TEST_F(Control, StatusNamesTheSourceOutputsAndModel) {
  ASSERT_TRUE(daemon->streams());
  const std::string status = satinctl({"status"}).out;
  for (const char* part : {"streaming", "videotestsrc", "gst:fakesink: watched", "fps", "dropped",
                           "backend cpu", "psnr"}) {
    EXPECT_THAT(status, HasSubstr(part));
  }
}

TEST_F(Control, SavedTuningSurvivesACrashAndItsStaleSocket) {
  satinctl({"preset", "strong"});
  EXPECT_EQ(satinctl({"save"}).status, 0);
  daemon.emplace(home, small_stream());
  EXPECT_THAT(satinctl({"preset"}).out, HasSubstr("* strong"));
  EXPECT_THAT(daemon->log(),
              HasSubstr("satin.toml:3: smooth.sigma-r = 0.05 is hidden by saved tuning"));
}

TEST_F(Control, ABadFileStopsAStartButNotARunningDaemon) {
  home.write("satin/satin.toml", "sigma-r = 0.2\nstrength = 9");
  daemon->process().signal(SIGHUP);
  ASSERT_TRUE(eventually([&] { return !daemon->status()["warnings"].empty(); }));
  EXPECT_THAT(daemon->log(), HasSubstr("satin.toml:2: smooth.strength is 9"));
  EXPECT_EQ(daemon->call("get", {{"key", "sigma-r"}}), 0.05);
  EXPECT_EQ(run(home, "satind", {"--socket", "other.sock"}).status, 78);
  EXPECT_THAT(satinctl({"doctor"}).out, testing::ContainsRegex("fault config .*satin.toml:2"));
}

TEST_F(Control, TheSocketIsItsOwnersAndOneDaemons) {
  EXPECT_EQ(status(daemon->socket()).permissions(), std::filesystem::perms{0600});
  const Outcome second = run(home, "satind", small_stream());
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(second.err, HasSubstr("already running"));
  EXPECT_TRUE(daemon->streams());

  home.write("precious", "kept");
  EXPECT_EQ(run(home, "satind", {"--socket", "precious"}).status, 1);
  EXPECT_EQ(home.read("precious"), "kept");
  expect_refusal({"--socket", "absent", "status"}, "not running");
}

TEST_F(Control, SubscribersHearOfChanges) {
  const Process watch(home, "watch", {SATIN_PROGRAMS "/satinctl", "watch"});
  ASSERT_TRUE(
      eventually([&] { return home.read("watch.out").find("streaming") != std::string::npos; }));
  daemon->call("set", {{"strength", 0.25}});
  EXPECT_TRUE(eventually([&] {
    return home.read("watch.out").find("smooth.strength = 0.25\n") != std::string::npos;
  }));
}

TEST_F(Control, AMalformedLineGetsAnErrorAndAnEndlessOneIsDropped) {
  RpcClient client({daemon->socket()});
  client.send("nonsense\n");
  EXPECT_THAT(error_from(client), HasSubstr("not valid JSON"));
  client.send(std::string(rpc::kMaxRequestBytes, ' ') + '\n');
  EXPECT_TRUE(client.call("status").contains("state"));

  client.send(std::string(rpc::kMaxRequestBytes + 1, ' '));
  EXPECT_THAT(error_from(client), HasSubstr("64 KiB"));
  EXPECT_THROW(client.receive(60s), std::runtime_error);
}

TEST_F(Control, SilentClientsFillTheLimitOnlyForAWhile) {
  std::list<RpcClient> silent;
  for (std::size_t i = 0; i < rpc::kMaxClients; ++i)
    silent.emplace_back(std::vector{daemon->socket()});
  expect_refusal({"status"}, "at most 64 clients");
  for (RpcClient& client : silent) EXPECT_THAT(error_from(client), HasSubstr("silent"));
  EXPECT_TRUE(daemon->streams());
}

TEST_F(Control, ASubscriberThatStopsReadingIsDropped) {
  RpcClient deaf({daemon->socket()});
  deaf.call("watch");
  constexpr int kChanges = 3000;
  RpcClient talker({daemon->socket()});
  for (int turn = 0; turn < kChanges; ++turn)
    talker.call("preset", {{"name", turn % 2 == 0 ? "paper" : "subtle"}});

  EXPECT_THAT(
      [&] {
        for (int heard = 0; heard < kChanges; ++heard) deaf.receive(60s);
      },
      testing::ThrowsMessage<std::runtime_error>(HasSubstr("closed")));
  EXPECT_TRUE(daemon->streams());
}

}  // namespace
}  // namespace satin::test
