#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <thread>

#include "smooth/training/untrained.h"
#include "support/filtering.h"
#include "support/judge.h"

namespace satin::test {
namespace {

using enum TrainingReason;
using testing::ElementsAre;
using testing::Field;

constexpr int kWidth = 256;
constexpr int kHeight = 144;
constexpr SmoothSettings kSettings{.sigma_s = 0.03, .strength = 1};

Picture scene_at(int time) {
  return make_scene(kWidth, kHeight, 1, time);
}

std::vector<TrainingReason> reasons(const Stream& stream) {
  std::vector<TrainingReason> all;
  for (const TrainingReport& report : stream.reports) all.push_back(report.reason);
  return all;
}

TEST(Smoother, TrainsBeforeItsFirstOutput) {
  Stream stream{kSettings};
  const Picture scene = scene_at(0);
  const Picture output = stream.filter(scene);

  EXPECT_THAT(stream.reports, ElementsAre(Field(&TrainingReport::gain, testing::Gt(1))));
  EXPECT_EQ(stream.smoother.stats().model, ModelState::kTrained);
  EXPECT_NE(output, filtered(scene, kSettings, untrained_bank({})));
  EXPECT_EQ(stream.filter(scene), output);
}

TEST(Smoother, ALiveStreamStartsUntrainedAndChangesOverBetweenFrames) {
  const Picture scene = scene_at(0);
  const Picture untrained = filtered(scene, kSettings, untrained_bank({}));
  Stream stream{kSettings};
  stream.smoother.set_live(true);
  ASSERT_EQ(stream.filter(scene), untrained);
  EXPECT_EQ(stream.smoother.stats().model, ModelState::kTraining);
  EXPECT_GT(Judge(scene, kSettings.sigma_s).psnr(untrained, kSettings), 47);

  Picture output = untrained;
  while (stream.reports.empty()) {
    ASSERT_EQ(output, untrained);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    output = stream.filter(scene);
  }
  EXPECT_EQ(output, Stream{kSettings}.filter(scene));
}

TEST(Smoother, OnlySomeChangesRetrain) {
  Stream stream{kSettings};
  const Picture scene = scene_at(0);
  Picture previous = stream.filter(scene);
  const auto expect_effect = [&] {
    EXPECT_NE(std::exchange(previous, stream.filter(scene)), previous);
  };

  stream.settings.sigma_r = 0.04;
  expect_effect();
  stream.settings.sigma_map = SigmaMap::kUniform;
  expect_effect();
  stream.settings.strength = 0.5;
  expect_effect();
  stream.settings.exponent = 3;
  stream.settings.threads = 2;
  EXPECT_EQ(stream.filter(scene), previous);
  EXPECT_THAT(reasons(stream), ElementsAre(kFirstFrame));

  stream.settings.sigma_s = 0.05;
  expect_effect();
  stream.settings.features = FeatureSet::kPowers;
  expect_effect();
  stream.filter(make_scene(99, 77));
  stream.smoother.retrain();
  stream.filter(make_scene(99, 77));
  EXPECT_THAT(reasons(stream),
              ElementsAre(kFirstFrame, kSigmaS, kFeatures, kFrameSize, kRequested));
}

TEST(Smoother, ALiveStreamDropsModelsForFeaturesThatItNoLongerUses) {
  Stream stream{kSettings};
  stream.smoother.set_live(true);
  stream.filter(scene_at(0));
  stream.settings.features = FeatureSet::kPowers;
  while (stream.reports.empty() || stream.reports.back().reason != kFeatures) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    stream.filter(scene_at(0));
  }
  EXPECT_EQ(stream.filter(scene_at(0)), Stream{stream.settings}.filter(scene_at(0)));
}

TEST(Smoother, RetrainsAfterADarkStartAndRepeatsItself) {
  const auto run = [](int threads) {
    Stream stream{kSettings};
    stream.settings.threads = threads;
    std::vector<Picture> outputs;
    outputs.reserve(90);
    for (int time = 0; time < 90; ++time) {
      outputs.push_back(stream.filter(relit(scene_at(time), time < 10 ? 0.05 : 1)));
    }
    EXPECT_THAT(reasons(stream), ElementsAre(kFirstFrame, kAccuracy));
    return outputs;
  };
  const std::vector<Picture> outputs = run(1);
  EXPECT_TRUE(outputs == run(3));
  EXPECT_GT(Judge(scene_at(10), kSettings.sigma_s).psnr(outputs[10], kSettings), 49);
}

TEST(Smoother, ReportsTheAccuracyThatItDelivers) {
  for (const FeatureSet features : {FeatureSet::kHistogram, FeatureSet::kPowers}) {
    Stream stream{kSettings};
    stream.settings.features = features;
    EXPECT_EQ(stream.smoother.stats().psnr, std::nullopt);
    const Picture scene = scene_at(0);
    for (int frame = 0; frame < 70; ++frame) stream.filter(scene);

    const double psnr = Judge(scene, kSettings.sigma_s).psnr(stream.filter(scene), stream.settings);
    EXPECT_THAT(stream.smoother.stats().psnr, testing::Optional(testing::DoubleNear(psnr, 1)));
    EXPECT_EQ(stream.smoother.stats().frames, 71);
    EXPECT_THAT(reasons(stream), ElementsAre(kFirstFrame));
  }
}

TEST(Smoother, ALampDoesNotPumpTheRestOfThePicture) {
  const Picture room = relit(scene_at(0), 0.5);
  const Picture with_lamp =
      Picture(room).paint([&](int x, int y) { return x < 40 && y < 40 ? 255 : room.luma(x, y); });
  const auto far_side = [](const Picture& picture) {
    return Picture(kWidth / 2, kHeight).paint([&](int x, int y) {
      return picture.luma(x + kWidth / 2, y);
    });
  };
  const auto all_at_once = [&](const Picture& picture) {
    return far_side(filtered(picture, kSettings, trained_bank()));
  };
  const double whole_effect = difference(all_at_once(room), all_at_once(with_lamp)).mean;
  ASSERT_GT(whole_effect, 0.2);

  Stream stream{kSettings};
  const Picture before = far_side(stream.filter(room));
  Picture previous = before;
  for (int frame = 0; frame < 240; ++frame) {
    const Picture current = far_side(stream.filter(with_lamp));
    ASSERT_LT(difference(current, previous).mean, whole_effect / 10) << "frame " << frame;
    previous = current;
  }
  EXPECT_NEAR(difference(previous, before).mean, whole_effect, whole_effect / 4);
}

TEST(Smoother, AStillSceneFlickersLessThanItsInput) {
  const Picture still = scene_at(0);
  std::mt19937 random(still.width());
  const auto next_frame = [&] {
    return Picture(still).paint([&](int x, int y) {
      return still.luma(x, y) + std::normal_distribution(0.0, 2.0)(random);
    });
  };
  Stream stream{kSettings};
  Picture input = next_frame();
  Picture output = stream.filter(input);
  for (int frame = 0; frame < 40; ++frame) {
    const Picture last_input = std::exchange(input, next_frame());
    const Picture last_output = std::exchange(output, stream.filter(input));
    ASSERT_LT(difference(output, last_output).mean, 0.6 * difference(input, last_input).mean);
  }
}

TEST(Smoother, ZeroStrengthDoesNothing) {
  Stream stream{{.strength = 0}};
  EXPECT_EQ(stream.filter(scene_at(0)), scene_at(0));
  EXPECT_THAT(stream.reports, ElementsAre());
}

TEST(Smoother, CarriesOnAfterRefusingASetting) {
  Stream stream{{.sigma_r = 15}};
  EXPECT_THROW(stream.filter(scene_at(0)), std::invalid_argument);
  stream.settings = kSettings;
  EXPECT_EQ(stream.filter(scene_at(0)), Stream{kSettings}.filter(scene_at(0)));
}

TEST(Smoother, TakesRowsFromTheBottomUp) {
  const Picture scene = scene_at(0);
  const auto flipped = [](const Picture& picture) {
    return Picture(picture).paint([&](int x, int y) { return picture.luma(x, kHeight - 1 - y); });
  };
  const Picture upside_down = flipped(scene);
  Frame frame = upside_down.frame();
  frame.planes[0] = {frame.planes[0].row(kHeight - 1), -frame.planes[0].stride};
  Smoother().process(frame, kSettings, kFrameTime);
  EXPECT_EQ(flipped(upside_down), Stream{kSettings}.filter(scene));
}

}  // namespace
}  // namespace satin::test
