#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace satin {

inline constexpr int kMaxFrameSide = 8192;

/// Eight bits a sample.
enum class PixelFormat {
  kI420,
  kYv12,
  kNv12,
  kNv21,
  kY42b,
  kY444,
  kYuy2,
  kUyvy,
  kGray8,
  kRgb,
  kBgr,
  kRgbx,
  kBgrx,
  kRgba,
  kBgra,
};

/// Where a format keeps its brightness, which is always in the first plane.
struct PixelLayout {
  PixelFormat format;
  std::string_view name;  ///< As GStreamer spells it.
  int pixel_bytes;        ///< From one pixel to the next.
  int first_byte;         ///< The byte of a pixel that holds luma or, in RGB, red.

  [[nodiscard]] constexpr bool is_rgb() const { return pixel_bytes >= 3; }
};

inline constexpr std::array<PixelLayout, 15> kPixelLayouts{{
    {PixelFormat::kI420, "I420", 1, 0},
    {PixelFormat::kYv12, "YV12", 1, 0},
    {PixelFormat::kNv12, "NV12", 1, 0},
    {PixelFormat::kNv21, "NV21", 1, 0},
    {PixelFormat::kY42b, "Y42B", 1, 0},
    {PixelFormat::kY444, "Y444", 1, 0},
    {PixelFormat::kYuy2, "YUY2", 2, 0},
    {PixelFormat::kUyvy, "UYVY", 2, 1},
    {PixelFormat::kGray8, "GRAY8", 1, 0},
    {PixelFormat::kRgb, "RGB", 3, 0},
    {PixelFormat::kBgr, "BGR", 3, 2},
    {PixelFormat::kRgbx, "RGBx", 4, 0},
    {PixelFormat::kBgrx, "BGRx", 4, 2},
    {PixelFormat::kRgba, "RGBA", 4, 0},
    {PixelFormat::kBgra, "BGRA", 4, 2},
}};

constexpr const PixelLayout& layout_of(PixelFormat format) {
  return kPixelLayouts.at(static_cast<std::size_t>(format));
}

struct Plane {
  std::uint8_t* data = nullptr;
  std::ptrdiff_t stride = 0;  ///< Bytes from one row to the next.

  [[nodiscard]] constexpr std::uint8_t* row(int y) const { return data + y * stride; }
};

/// A picture borrowed for one call. It promises neither alignment nor spare bytes.
struct Frame {
  PixelFormat format = PixelFormat::kGray8;
  int width = 0;
  int height = 0;
  std::array<Plane, 3> planes{};
};

/// Throws std::invalid_argument, naming the limit, unless each side is 1 to kMaxFrameSide.
void check_frame_size(int width, int height);

/// Throws std::invalid_argument unless the size is allowed and the first plane can hold it.
void check_frame(const Frame& frame);

}  // namespace satin
