#include <gtest/gtest.h>

#include "smooth/training/examples.h"
#include "smooth/training/trainer.h"
#include "smooth/training/untrained.h"
#include "support/filtering.h"
#include "support/judge.h"

namespace satin::test {
namespace {

constexpr int kWidth = 320;
constexpr int kHeight = 180;

constexpr SmoothSettings kPaper{
    .sigma_s = 0.03, .sigma_r = 0.15, .sigma_map = SigmaMap::kUniform, .strength = 1};

double score(const SmoothSettings& settings, const ModelBank& bank) {
  const Picture later = make_scene(kWidth, kHeight, 1, 40);
  return Judge(later, settings.sigma_s).psnr(filtered(later, settings, bank), settings);
}

TEST(Training, MeetsTheAccuracyAtEverySigma) {
  const Picture later = make_scene(kWidth, kHeight, 1, 40);
  for (const double sigma_s : {0.005, 0.015, 0.03, 0.1}) {
    const Judge judge(later, sigma_s);
    for (const double sigma_r : {0.01, 0.03, 0.075, 0.1, 0.17, 0.3}) {
      for (const SigmaMap map : {SigmaMap::kUniform, SigmaMap::kLuma}) {
        const SmoothSettings settings{sigma_s, sigma_r, map, 1};
        EXPECT_GT(judge.psnr(filtered(later, settings, trained_bank()), settings), 49)
            << "sigma-s " << sigma_s << ", sigma-r " << sigma_r << ", map "
            << static_cast<int>(map);
      }
    }
  }
}

TEST(Training, StrengthBlendsWithTheInput) {
  EXPECT_GT(score({.sigma_s = 0.02, .strength = 0.3}, trained_bank()), 56);
}

TEST(Training, BeatsTheUntrainedModels) {
  const SmoothSettings settings{.sigma_s = 0.02, .strength = 1};
  EXPECT_GT(score(settings, trained_bank()), score(settings, untrained_bank({})) + 1);
}

TEST(Training, HigherExponentsFitBetter) {
  SmoothSettings settings = kPaper;
  settings.features = FeatureSet::kPowers;
  double previous = 33;
  for (settings.exponent = 2; settings.exponent <= 5; ++settings.exponent) {
    const double psnr = score(settings, trained_bank(ModelKind::of(settings)));
    EXPECT_GT(psnr, previous) << "exponent " << settings.exponent;
    previous = psnr;
  }
  EXPECT_GT(previous, 39.5);
}

TEST(Training, APoorFirstFrameSpoilsNothing) {
  const Picture scene = make_scene(kWidth, kHeight);
  SmoothSettings powers = kPaper;
  powers.features = FeatureSet::kPowers;
  for (const Picture& first : {make_flat(kWidth, kHeight, 0), make_flat(kWidth, kHeight, 128),
                               relit(scene, 0.1), relit(scene, 4), make_flat(1, 1, 255)}) {
    const auto score_after = [&](const SmoothSettings& settings) {
      return score(
          settings,
          train(first.frame(), settings.sigma_s, untrained_bank(ModelKind::of(settings))).bank);
    };
    EXPECT_GT(score_after(kPaper), 47) << "first frame at " << first.luma(0, 0);
    EXPECT_GT(score_after(powers), 35) << "first frame at " << first.luma(0, 0);
  }
}

TEST(Training, ReplacesOnlyModelsThatItBeats) {
  const Picture scene = make_scene(kWidth, kHeight);
  const TrainingResult first = train(scene.frame(), 0.02, untrained_bank({}));
  EXPECT_GT(first.replaced, kModelCount / 2);
  EXPECT_LT(first.misfit_after, first.misfit_before);

  ModelBank damaged = first.bank;
  damaged.coarse[9].weights = {};
  const TrainingResult second = train(scene.frame(), 0.02, damaged);
  EXPECT_EQ(second.replaced, 1);
  EXPECT_EQ(second.bank, first.bank);
}

TEST(Training, GivesUpWhenAskedTo) {
  std::stop_source stop;
  stop.request_stop();
  EXPECT_EQ(train(make_scene(32, 32).frame(), 0.02, untrained_bank({}), stop.get_token()).trained,
            0);
}

}  // namespace
}  // namespace satin::test
