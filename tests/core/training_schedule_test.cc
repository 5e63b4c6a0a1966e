#include "smooth/training_schedule.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace satin {
namespace {

using testing::ElementsAre;

/// Runs a schedule at ten frames a second, with jobs that end at once.
struct Clockwork {
  /// Returns the frames, counted from this call, on which it trained.
  std::vector<int> run(
      int frames, const std::function<void()>& each_frame = [] {}) {
    std::vector<int> trained;
    for (int frame = 0; frame < frames; ++frame) {
      each_frame();
      schedule.advance(subject, Seconds(0.1001));
      if (schedule.training_due()) {
        trained.push_back(frame);
        schedule.training_started();
        schedule.training_ended(misfit_when_trained);
      } else if (schedule.is_check_due()) {
        ++checks;
        schedule.check_started();
        schedule.check_ended(misfit_when_checked);
      }
    }
    return trained;
  }

  TrainingSchedule schedule;
  TrainingSchedule::Subject subject{{}, 640, 480, 0.01};
  double misfit_when_trained = 1;
  double misfit_when_checked = 1;
  int checks = 0;
};

TEST(TrainingSchedule, ASteadyStreamTrainsOnceAndChecksAFewTimesASecond) {
  Clockwork clockwork;
  clockwork.misfit_when_checked = 1.3;
  EXPECT_THAT(clockwork.run(1000), ElementsAre(0));
  EXPECT_EQ(clockwork.checks, 250);
}

TEST(TrainingSchedule, LostAccuracyRetrainsEverMoreRarely) {
  Clockwork clockwork;
  clockwork.misfit_when_checked = 10;
  EXPECT_THAT(clockwork.run(2000), ElementsAre(0, 10, 30, 70, 150, 310, 630, 1270, 1910));
}

TEST(TrainingSchedule, AfterACalmSpellItIsQuickAgain) {
  Clockwork clockwork;
  clockwork.misfit_when_checked = 10;
  clockwork.run(631);
  clockwork.misfit_when_checked = 1;
  EXPECT_THAT(clockwork.run(1400), ElementsAre());
  clockwork.misfit_when_checked = 10;
  EXPECT_EQ(clockwork.run(20).size(), 2);
}

TEST(TrainingSchedule, AnAnimatedSigmaSTrainsOnceASecond) {
  Clockwork clockwork;
  clockwork.run(1);
  EXPECT_THAT(clockwork.run(25, [&] { clockwork.subject.sigma_s += 0.001; }),
              ElementsAre(0, 10, 20));
  EXPECT_THAT(clockwork.run(25), ElementsAre(5));
}

}  // namespace
}  // namespace satin
