#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "satin/frame.h"
#include "satin/smooth_settings.h"

namespace satin {
namespace {

auto refuses_with(const char* message) {
  return testing::ThrowsMessage<std::invalid_argument>(testing::StrEq(message));
}

auto checking(const SmoothSettings& settings) {
  return [settings] { check_settings(smooth_settings_table(), settings); };
}

TEST(Settings, EachRowOwnsOneField) {
  for (const auto& changed : smooth_settings_table()) {
    SmoothSettings settings;
    const double other = changed.get(settings) == changed.max ? changed.min : changed.max;
    changed.set(settings, other);
    EXPECT_NO_THROW(checking(settings)());
    for (const auto& setting : smooth_settings_table()) {
      EXPECT_EQ(setting.get(settings), &setting == &changed ? other : setting.get({}));
    }
  }
}

TEST(Settings, AnErrorNamesTheKeyAndItsRange) {
  EXPECT_THAT(checking({.sigma_r = 15}), refuses_with("sigma-r is 15; use 0.01 to 0.3"));
  EXPECT_THAT(checking({.strength = std::nan("")}), refuses_with("strength is nan; use 0 to 1"));
  EXPECT_THAT(checking({.exponent = 6}),
              refuses_with("exponent is 6; use a whole number from 2 to 5"));
  EXPECT_THAT(checking({.sigma_map = SigmaMap{7}}),
              refuses_with("sigma-map is 7; use uniform or luma"));
}

TEST(Frames, LayoutsAreListedInOrder) {
  for (const PixelLayout& layout : kPixelLayouts) EXPECT_EQ(&layout_of(layout.format), &layout);
}

TEST(Frames, AnErrorNamesTheLimit) {
  EXPECT_NO_THROW(check_frame_size(8192, 8192));
  EXPECT_THAT([] { check_frame_size(8193, 2); },
              refuses_with("the frame is 8193 x 2; Satin takes 1 x 1 to 8192 x 8192"));
  std::array<std::uint8_t, 16> bytes{};
  EXPECT_THAT(([&] {
                check_frame({PixelFormat::kRgb, 4, 2, {{{bytes.data(), 8}}}});
              }),
              refuses_with("the frame's stride is 8 bytes, but a row needs 12"));
}

}  // namespace
}  // namespace satin
