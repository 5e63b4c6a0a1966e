// The daemon's own handling of frames.

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <random>

#include "video/frame_fitter.h"
#include "video/gstreamer.h"
#include "video/jpeg_filter.h"
#include "video/owned_frame.h"
#include "video/recolour.h"

namespace satin {
namespace {

struct Standard {
  const char* colorimetry;
  double red;
  double blue;
  bool is_full;

  [[nodiscard]] std::array<double, 3> encode(const std::array<double, 3>& rgb) const {
    const double luma = red * rgb[0] + (1 - red - blue) * rgb[1] + blue * rgb[2];
    const double chroma = is_full ? 127.5 : 112;
    return {is_full ? 255 * luma : 16 + 219 * luma, 128 + chroma * (rgb[2] - luma) / (1 - blue),
            128 + chroma * (rgb[0] - luma) / (1 - red)};
  }
};

constexpr Standard k601{"bt601", 0.299, 0.114, false};

void expect_same_colours(const Standard& standard) {
  constexpr int kWidth = 166;  // Whole vectors, and some more.
  GstVideoInfo info = output_info(kWidth, 1);
  gst_video_colorimetry_from_string(&info.colorimetry, standard.colorimetry);
  ASSERT_TRUE(needs_recolouring(info));
  OwnedFrame from(info);
  OwnedFrame to(output_info(kWidth, 1));

  std::mt19937 random(1);
  const auto channel = [&] {
    return std::clamp(std::uniform_real_distribution(-0.5, 1.5)(random), 0.0, 1.0);
  };
  constexpr std::array kComponents{0, 1, 0, 2};  // Y U Y V
  std::vector<double> expected;
  for (int pair = 0; pair < kWidth / 2; ++pair) {
    const std::array rgb{channel(), channel(), channel()};
    for (const int component : kComponents) {
      from.bytes()[expected.size()] =
          static_cast<std::uint8_t>(std::min(std::lround(standard.encode(rgb)[component]), 255L));
      expected.push_back(k601.encode(rgb)[component]);
    }
  }
  recolour(from.get(), to.get());
  for (std::size_t i = 0; i < expected.size(); ++i)
    ASSERT_NEAR(to.bytes()[i], expected[i], 1.2) << "byte " << i;
}

TEST(Recolour, KeepsColoursAcrossRangesAndMatrices) {
  gst_init(nullptr, nullptr);
  EXPECT_FALSE(needs_recolouring(output_info(2, 2)));
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const Standard& standard :
         {Standard{"1:4:0:0", 0.299, 0.114, true}, Standard{"bt709", 0.2126, 0.0722, false},
          Standard{"1:3:0:0", 0.2126, 0.0722, true}}) {
      SCOPED_TRACE(testing::Message() << standard.colorimetry << " on " << hwy::TargetName(target));
      expect_same_colours(standard);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(FrameFitter, AddsBarsRatherThanStretching) {
  gst_init(nullptr, nullptr);
  OwnedFrame wide(output_info(64, 32));
  std::ranges::fill(wide.bytes(), 128);
  OwnedFrame square(output_info(32, 32));
  FrameFitter().fit(wide.get(), square.get());
  for (int y = 0; y < 32; ++y)
    EXPECT_EQ(square.bytes()[y * 64 + 32], y >= 8 && y < 24 ? 128 : 16) << "row " << y;
}

using Bytes = std::vector<std::uint8_t>;

Bytes jpeg_with(const Bytes& scan, const Bytes& end = {0xFF, 0xD9}) {
  Bytes frame{0xFF, 0xD8, 0xFF, 0xE0, 0, 4, 0xFF, 0xD9, 0xFF, 0xDA, 0, 3, 1};
  for (const Bytes& part : {scan, end}) std::ranges::copy(part, std::back_inserter(frame));
  return frame;
}

TEST(JpegFilter, TellsWholeFramesFromDamagedOnes) {
  JpegFilter filter;
  const Bytes whole = jpeg_with({1, 0xFF, 0, 2, 0xFF, 0xD0, 3, 0xFF, 0xFF, 0xD1, 4});
  EXPECT_TRUE(filter.accepts(whole));
  EXPECT_TRUE(filter.accepts(jpeg_with({1, 2}, {0xFF, 0xD9, 0, 0, 0})));
  EXPECT_FALSE(filter.accepts(jpeg_with({1, 0xFF, 0xD0, 2, 0xFF, 0xD2, 3})));  // A part is missing.
  EXPECT_FALSE(filter.accepts(jpeg_with({1, 0xFF, 0x42, 2})));
  EXPECT_FALSE(filter.accepts(jpeg_with({1, 2}, whole)));  // It runs into the next.
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_FALSE(
        filter.accepts(Bytes(whole.begin(), whole.begin() + static_cast<std::ptrdiff_t>(size))))
        << size;
  }
}

TEST(JpegFilter, GetsUsedToACameraThatNeverEndsItsFrames) {
  JpegFilter filter;
  const Bytes unended = jpeg_with({1, 2, 3}, {});
  for (int frame = 0; frame < 10; ++frame) EXPECT_EQ(filter.accepts(unended), frame >= 3);
}

}  // namespace
}  // namespace satin
