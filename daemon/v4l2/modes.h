#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "v4l2/device.h"

namespace satin {

/// The virtual camera's.
struct VideoFormat {
  int width = 0;
  int height = 0;
  int fps = 0;

  bool operator==(const VideoFormat&) const = default;
};

}  // namespace satin

namespace satin::v4l2 {

/// A pixel format that Satin can take from a camera.
struct Encoding {
  std::uint32_t fourcc;
  const char* name;  ///< GStreamer's, or "MJPEG".
  bool has_colour;

  [[nodiscard]] bool is_jpeg() const { return std::string_view(name) == "MJPEG"; }
};

/// Null for any other.
const Encoding* find_encoding(std::uint32_t fourcc);

struct Mode {
  const Encoding* encoding = nullptr;
  int width = 0;
  int height = 0;
  v4l2_fract frame_time{};  ///< 0/0 if the driver does not say.

  [[nodiscard]] double fps() const;
  [[nodiscard]] std::string describe() const;
};

/// Where the driver offers a range, the mode in it that is nearest to `wanted`.
std::vector<Mode> list_modes(const Device& device, const VideoFormat& wanted);

/// The mode that gives the most of the wanted size and rate, and of those the cheapest.
/// `modes` must not be empty.
const Mode& choose_mode(std::span<const Mode> modes, const VideoFormat& wanted);

}  // namespace satin::v4l2
