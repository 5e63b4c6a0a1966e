#include "service/lifecycle.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace satin {
namespace {

using enum Lifecycle::Action;
using enum Lifecycle::State;
using testing::ElementsAre;
using testing::Pair;

class CameraLifecycle : public testing::Test {
 protected:
  using Actions = std::vector<std::pair<int, Lifecycle::Action>>;

  /// Ticks every 50 ms, and returns the actions by their time from this call.
  Actions run(int milliseconds) {
    Actions actions;
    for (int time = 0; time < milliseconds; time += 50, now += std::chrono::milliseconds(50)) {
      const bool is_open = lifecycle.state() == kStarting || lifecycle.state() == kStreaming;
      if (is_open && gives_frames) ++frames;
      const Lifecycle::Action action = lifecycle.advance(now, is_wanted, frames);
      if (action != kNone) actions.emplace_back(time, action);
      if (action == kOpen && is_missing) lifecycle.fail(now, {Fault::Kind::kMissing, "gone"});
    }
    return actions;
  }

  Lifecycle lifecycle;
  Clock::time_point now = Clock::time_point(std::chrono::hours(1));
  std::uint64_t frames = 0;
  bool is_wanted = true;
  bool gives_frames = true;
  bool is_missing = false;
};

TEST_F(CameraLifecycle, IsOpenOnlyWhileWanted) {
  is_wanted = false;
  EXPECT_THAT(run(5000), ElementsAre());
  is_wanted = true;
  EXPECT_THAT(run(60000), ElementsAre(Pair(0, kOpen)));
  EXPECT_EQ(lifecycle.state(), kStreaming);
  is_wanted = false;
  EXPECT_THAT(run(5000), ElementsAre(Pair(950, kClose)));
  EXPECT_EQ(lifecycle.state(), kIdle);
}

TEST_F(CameraLifecycle, StaysOpenWhileAnAppReopensIt) {
  run(1000);
  is_wanted = false;
  EXPECT_THAT(run(500), ElementsAre());
  is_wanted = true;
  EXPECT_THAT(run(5000), ElementsAre());
}

TEST_F(CameraLifecycle, WaitsLongerForAFirstFrameThanOutAStall) {
  gives_frames = false;
  EXPECT_THAT(run(5000), ElementsAre(Pair(0, kOpen)));
  EXPECT_EQ(lifecycle.state(), kStarting);
  gives_frames = true;
  run(1000);
  gives_frames = false;
  EXPECT_THAT(run(10500), ElementsAre(Pair(1950, kClose), Pair(2200, kOpen), Pair(10200, kClose)));
  EXPECT_EQ(lifecycle.fault()->kind(), Fault::Kind::kStalled);
}

TEST_F(CameraLifecycle, RetriesWithBackOffAndRecovers) {
  is_missing = true;
  EXPECT_THAT(run(10000),
              ElementsAre(Pair(0, kOpen), Pair(250, kOpen), Pair(750, kOpen), Pair(1750, kOpen),
                          Pair(3750, kOpen), Pair(6750, kOpen), Pair(9750, kOpen)));
  is_missing = false;
  run(10000);
  EXPECT_EQ(lifecycle.state(), kStreaming);
  EXPECT_FALSE(lifecycle.fault());

  EXPECT_EQ(lifecycle.fail(now, {Fault::Kind::kFailed, "once"}), kClose);
  EXPECT_THAT(run(1000), ElementsAre(Pair(250, kOpen)));
}

TEST_F(CameraLifecycle, StopsRetryingWhenNobodyWatches) {
  is_missing = true;
  run(100);
  is_wanted = false;
  EXPECT_THAT(run(10000), ElementsAre());
  EXPECT_EQ(lifecycle.state(), kIdle);
}

TEST_F(CameraLifecycle, ANewSourceOpensAtOnceUnlessIdle) {
  EXPECT_EQ(lifecycle.restart(now), kNone);
  is_missing = true;
  run(5000);
  EXPECT_EQ(lifecycle.restart(now), kOpen);
  EXPECT_FALSE(lifecycle.fault());
}

}  // namespace
}  // namespace satin
