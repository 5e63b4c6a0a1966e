#include "video/recolour.h"

#include <array>
#include <cmath>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "video/recolour.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#ifndef SATIN_VIDEO_RECOLOUR_ONCE
#define SATIN_VIDEO_RECOLOUR_ONCE
namespace satin {

/// Grey stays grey, so chroma takes nothing from luma.
struct ColourChange {
  double black;  ///< The source's.
  double luma_gain;
  std::array<double, 3> from_u;  ///< To Y, U and V.
  std::array<double, 3> from_v;
};

}  // namespace satin
#endif

HWY_BEFORE_NAMESPACE();
namespace satin::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A 16-bit lane is a pixel: its luma, and U or V in turn. Values are scaled by 2^7 and factors by
// 2^14, so that a product holds six bits of fraction.
template <typename Words>
HWY_INLINE int recolour_vectors(Words words, const ColourChange& change, const std::uint8_t* from,
                                std::uint8_t* to, int x, int width) {
  const hn::Repartition<std::uint8_t, Words> bytes;
  const hn::RebindToUnsigned<Words> plain;
  const hn::Repartition<std::uint32_t, Words> pairs;
  const auto splat = [&](double value) HWY_ATTR {
    return hn::Set(words, static_cast<std::int16_t>(std::lround(value)));
  };
  const auto factors = [&](double even, double odd) HWY_ATTR {
    return hn::OddEven(splat(odd * 16384), splat(even * 16384));
  };
  const auto luma_gain = factors(change.luma_gain, change.luma_gain);
  const auto own_to_luma = factors(change.from_u[0], change.from_v[0]);
  const auto other_to_luma = factors(change.from_v[0], change.from_u[0]);
  const auto own_to_chroma = factors(change.from_u[1], change.from_v[2]);
  const auto other_to_chroma = factors(change.from_v[1], change.from_u[2]);
  const auto black = splat(change.black);
  const auto luma_offset = splat(16.5 * 64);
  const auto chroma_offset = splat(128.5 * 64);
  const auto middle = splat(128);
  const auto full = splat(255);
  const auto to_byte = [&](auto value) HWY_ATTR {
    return hn::Clamp(hn::ShiftRight<6>(value), hn::Zero(words), full);
  };

  const auto step = static_cast<int>(hn::Lanes(words));
  for (; x + step <= width; x += step) {
    const auto pixels = hn::BitCast(plain, hn::LoadU(bytes, from + 2 * x));
    const auto luma = hn::ShiftLeft<7>(hn::Sub(hn::And(hn::BitCast(words, pixels), full), black));
    const auto own =
        hn::ShiftLeft<7>(hn::Sub(hn::BitCast(words, hn::ShiftRight<8>(pixels)), middle));
    const auto other = hn::BitCast(words, hn::RotateRight<16>(hn::BitCast(pairs, own)));
    const auto new_luma = hn::Add(
        hn::Add(hn::MulFixedPoint15(luma, luma_gain), luma_offset),
        hn::Add(hn::MulFixedPoint15(own, own_to_luma), hn::MulFixedPoint15(other, other_to_luma)));
    const auto new_chroma =
        hn::Add(chroma_offset, hn::Add(hn::MulFixedPoint15(own, own_to_chroma),
                                       hn::MulFixedPoint15(other, other_to_chroma)));
    hn::StoreU(hn::BitCast(bytes, hn::Or(to_byte(new_luma), hn::ShiftLeft<8>(to_byte(new_chroma)))),
               bytes, to + 2 * x);
  }
  return x;
}

void recolour_row(const ColourChange& change, const std::uint8_t* from, std::uint8_t* to,
                  int width) {
  const int done = recolour_vectors(hn::ScalableTag<std::int16_t>(), change, from, to, 0, width);
  if (done < width)
    recolour_vectors(hn::FixedTag<std::int16_t, 2>(), change, from, to, done, width);
}

}  // namespace satin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace satin {
namespace {

constexpr double kRed601 = 0.299;
constexpr double kBlue601 = 0.114;

bool is_full_range(const GstVideoInfo& info) {
  return info.colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255;
}

/// The shares of red and blue in luma.
std::pair<double, double> luma_shares(const GstVideoInfo& info) {
  double red = 0;
  double blue = 0;
  const bool known = gst_video_color_matrix_get_Kr_Kb(info.colorimetry.matrix, &red, &blue);
  return known ? std::pair(red, blue) : std::pair(kRed601, kBlue601);
}

ColourChange change_from(const GstVideoInfo& info) {
  const auto shares = luma_shares(info);
  const double chroma_range = is_full_range(info) ? 255 : 224;
  // The Y, U and V of a colour, given how far its red and blue lie from its old luma.
  const auto encode = [&](double red, double blue) {
    const double green =
        -(shares.first * red + shares.second * blue) / (1 - shares.first - shares.second);
    const double luma = kRed601 * red + (1 - kRed601 - kBlue601) * green + kBlue601 * blue;
    return std::array{219 * luma, 112 * (blue - luma) / (1 - kBlue601),
                      112 * (red - luma) / (1 - kRed601)};
  };
  return {.black = is_full_range(info) ? 0.0 : 16,
          .luma_gain = is_full_range(info) ? 219.0 / 255 : 1,
          .from_u = encode(0, 2 * (1 - shares.second) / chroma_range),
          .from_v = encode(2 * (1 - shares.first) / chroma_range, 0)};
}

}  // namespace

HWY_EXPORT(recolour_row);

bool needs_recolouring(const GstVideoInfo& info) {
  return is_full_range(info) || std::abs(luma_shares(info).first - kRed601) > 0.005;
}

void recolour(const GstVideoFrame& from, GstVideoFrame& to) {
  const ColourChange change = change_from(from.info);
  for (std::ptrdiff_t y = 0; y < from.info.height; ++y) {
    HWY_DYNAMIC_DISPATCH(recolour_row)
    (change, static_cast<const std::uint8_t*>(from.data[0]) + y * from.info.stride[0],
     static_cast<std::uint8_t*>(to.data[0]) + y * to.info.stride[0], from.info.width);
  }
}

}  // namespace satin
#endif
