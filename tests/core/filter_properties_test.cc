// What holds for every frame, format and setting.

#include <gtest/gtest.h>

#include "frame/luma.h"
#include "smooth/cpu/cpu_backend.h"
#include "support/filtering.h"
#include "support/judge.h"
#include "support/random_case.h"

namespace satin::test {
namespace {

template <typename Check>
void for_random_cases(const Check& check) {
  for (unsigned seed = 1000; seed < 1090; ++seed) {
    RandomCase test_case = make_random_case(seed);
    SCOPED_TRACE(test_case);
    check(test_case, trained_bank(ModelKind::of(test_case.settings)));
  }
}

TEST(FilterProperties, AFlatFrameKeepsItsValue) {
  for_random_cases([](RandomCase& test_case, const ModelBank& bank) {
    const Picture& flat =
        test_case.picture.paint([&](int, int) { return test_case.seed * 37 % 256; });
    EXPECT_EQ(difference(filtered(flat, test_case.settings, bank), flat).largest, 0);
  });
}

TEST(FilterProperties, EveryGreyLevelKeepsItsValue) {
  for (const FeatureSet features : {FeatureSet::kHistogram, FeatureSet::kPowers}) {
    for (const double sigma_r : {0.01, 0.05, 0.1, 0.3}) {
      const SmoothSettings settings{
          .sigma_s = 0.1, .sigma_r = sigma_r, .strength = 1, .features = features};
      for (int level = 0; level < 256; ++level) {
        const Picture flat = make_flat(24, 24, level);
        ASSERT_EQ(filtered(flat, settings, trained_bank(ModelKind::of(settings))), flat)
            << "level " << level << ", sigma-r " << sigma_r;
      }
    }
  }
}

TEST(FilterProperties, OnlyLumaInsideThePictureChanges) {
  for_random_cases([](const RandomCase& test_case, const ModelBank& bank) {
    Picture after = filtered(test_case.picture, test_case.settings, bank);
    Picture before = test_case.picture;
    const auto black = [](int, int) { return 0; };
    EXPECT_EQ(difference(after.paint(black), before.paint(black)).largest, 0);
  });
}

TEST(FilterProperties, ThreadsDoNotChangeTheBytes) {
  for_random_cases([](const RandomCase& test_case, const ModelBank& bank) {
    SmoothSettings alone = test_case.settings;
    SmoothSettings many = test_case.settings;
    alone.threads = 1;
    many.threads = 2 + static_cast<int>(test_case.seed % 7);
    EXPECT_EQ(filtered(test_case.picture, many, bank), filtered(test_case.picture, alone, bank));
  });
}

TEST(FilterProperties, ABackEndCarriesNothingBetweenFrames) {
  for_random_cases([](const RandomCase& test_case, const ModelBank& bank) {
    Picture picture = test_case.picture;
    const Frame frame = picture.frame();
    const auto backend = make_cpu_backend(
        {frame.format, make_grid(frame.width, frame.height, test_case.settings.sigma_s), 1});
    for (const double sigma_r : {0.3, 0.05}) {
      std::mt19937 random(test_case.seed);
      PeakTracker peak;
      backend->smooth(Picture(picture).scramble(random).frame(),
                      make_recipe({.sigma_r = sigma_r}, trained_bank(), 0), peak);
    }
    PeakTracker peak;
    backend->smooth(frame, make_recipe(test_case.settings, bank, 0), peak);
    EXPECT_EQ(picture, filtered(test_case.picture, test_case.settings, bank));
  });
}

TEST(FilterProperties, EveryFormatGetsTheSameLuma) {
  const Picture scene = make_scene(203, 151);
  const SmoothSettings settings{.sigma_s = 0.06};
  const Picture expected = filtered(scene, settings, trained_bank());
  ASSERT_GT(difference(expected, scene).mean, 0.5);
  for (const PixelLayout& layout : kPixelLayouts) {
    const Picture output =
        filtered(Picture(layout.format, 203, 151, 5).paint(scene), settings, trained_bank());
    EXPECT_EQ(Picture(203, 151).paint(output), expected) << layout.name;
  }
}

TEST(FilterProperties, RgbChannelsMoveWithTheLuma) {
  const Picture scene = make_scene(100, 80);
  for (const PixelFormat format : {PixelFormat::kRgb, PixelFormat::kBgra}) {
    Picture tinted = Picture(format, 100, 80).paint(relit(scene, 0.7));
    for (int i = 0; i < 100 * 80; ++i) pixel_at(tinted.frame(), i % 100, i / 100)[0] += 40;
    const Picture output = filtered(tinted, {.sigma_s = 0.05}, trained_bank());

    EXPECT_GT(difference(output, tinted).mean, 0.3);
    for (int i = 0; i < 100 * 80; ++i) {
      const std::uint8_t* pixel = pixel_at(output.frame(), i % 100, i / 100);
      ASSERT_EQ(pixel[0] - pixel[1], 40);
      ASSERT_EQ(pixel[2], pixel[1]);
    }
  }
}

// The ramp crosses every knot and, through the map, every model and many cells.
TEST(FilterProperties, ARampGetsNoContours) {
  const Picture ramp = Picture(1024, 128).paint([](int x, int) { return x / 4; });
  for (const double sigma_r : {0.05, 0.1, 0.3}) {
    const Picture output =
        filtered(ramp, {.sigma_s = 0.08, .sigma_r = sigma_r, .strength = 1}, trained_bank());
    for (int x = 40; x < 984; ++x) {
      const int step = output.luma(x + 1, 64) - output.luma(x, 64);
      ASSERT_TRUE(step == 0 || step == 1) << "at " << x << ", sigma-r " << sigma_r;
      ASSERT_NEAR(output.luma(x, 64), ramp.luma(x, 64), 1);
    }
  }
}

TEST(FilterProperties, ADitherIsSmoothedEvenly) {
  const Picture dither =
      Picture(640, 360).paint([](int x, int y) { return (x + y) % 2 == 0 ? 120 : 140; });
  for (const double sigma_s : {0.02, 0.03, 0.05}) {
    const SmoothSettings settings{sigma_s, 0.1, SigmaMap::kUniform, 1};
    EXPECT_GT(Judge(dither, sigma_s).psnr(filtered(dither, settings, trained_bank()), settings), 49)
        << sigma_s;
  }
}

TEST(FilterProperties, SigmaBetweenTwoModelsBlendsThem) {
  const Picture scene = make_scene(160, 120);
  const auto at = [&](double sigma_r) {
    return filtered(
        scene,
        {.sigma_s = 0.05, .sigma_r = sigma_r, .sigma_map = SigmaMap::kUniform, .strength = 1},
        trained_bank());
  };
  const double whole_step = difference(at(0.03), at(0.04)).mean;
  for (int tenth = 0; tenth < 10; ++tenth) {
    const double sigma_r = 0.03 + tenth / 1000.0;
    EXPECT_LT(difference(at(sigma_r), at(sigma_r + 0.001)).mean, whole_step / 4) << sigma_r;
  }
}

}  // namespace
}  // namespace satin::test
