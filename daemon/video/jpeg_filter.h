#pragma once

#include <cstdint>
#include <span>

namespace satin {

/// Spots the frames of an MJPEG stream that are cut short or whose markers are wrong, before any
/// decoder paints what is missing grey and calls that success.
class JpegFilter {
 public:
  [[nodiscard]] bool accepts(std::span<const std::uint8_t> frame);

 private:
  // Some cameras never mark a frame's end, so that is held only against those that do.
  bool marks_ends_ = false;
  int unmarked_frames_ = 0;
};

}  // namespace satin
