// The luma of one pixel, in any format.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "satin/frame.h"

namespace satin {

inline constexpr int kLumaWeightBits = 7;

/// The weights of an RGB pixel's first three bytes. They are BT.601's, so that a photo or a webcam
/// frame gets the same result in RGB as in the YUV that it came from.
constexpr std::array<int, 3> luma_weights(const PixelLayout& layout) {
  return layout.first_byte == 0 ? std::array{38, 75, 15} : std::array{15, 75, 38};
}

constexpr std::uint8_t clamp_to_byte(int value) {
  return static_cast<std::uint8_t>(std::clamp(value, 0, 255));
}

constexpr std::uint8_t* pixel_at(const Frame& frame, int x, int y) {
  return frame.planes[0].row(y) + std::ptrdiff_t{x} * layout_of(frame.format).pixel_bytes;
}

constexpr std::uint8_t luma_of(const PixelLayout& layout, const std::uint8_t* pixel) {
  if (!layout.is_rgb()) return pixel[layout.first_byte];
  const auto weights = luma_weights(layout);
  const int sum = weights[0] * pixel[0] + weights[1] * pixel[1] + weights[2] * pixel[2];
  return static_cast<std::uint8_t>((sum + (1 << (kLumaWeightBits - 1))) >> kLumaWeightBits);
}

constexpr std::uint8_t luma_at(const Frame& frame, int x, int y) {
  return luma_of(layout_of(frame.format), pixel_at(frame, x, y));
}

/// In RGB each channel moves as far as the luma does, which keeps the colour.
constexpr void set_luma(const PixelLayout& layout, std::uint8_t* pixel, std::uint8_t luma) {
  if (!layout.is_rgb()) {
    pixel[layout.first_byte] = luma;
    return;
  }
  const int change = luma - luma_of(layout, pixel);
  for (int channel = 0; channel < 3; ++channel) {
    pixel[channel] = clamp_to_byte(pixel[channel] + change);
  }
}

}  // namespace satin
