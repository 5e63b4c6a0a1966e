#include "video/jpeg_filter.h"

#include <algorithm>
#include <cstring>

namespace satin {
namespace {

using Bytes = std::span<const std::uint8_t>;

constexpr std::uint8_t kMarker = 0xFF;
constexpr std::uint8_t kFirstRestart = 0xD0;
constexpr std::uint8_t kStartOfImage = 0xD8;
constexpr std::uint8_t kEndOfImage = 0xD9;
constexpr std::uint8_t kStartOfScan = 0xDA;

constexpr int kUnmarkedFramesOfAHabit = 3;

enum class Shape { kWhole, kUnended, kDamaged };

/// Skips a scan's coded data, to the first marker that does not belong in it.
Bytes skip_scan(Bytes rest) {
  for (int restart = 0;;) {
    const auto* mark =
        static_cast<const std::uint8_t*>(std::memchr(rest.data(), kMarker, rest.size()));
    if (!mark || mark == &rest.back()) return {};
    rest = rest.subspan(mark - rest.data());
    if (rest[1] == kFirstRestart + restart) {
      restart = (restart + 1) % 8;
    } else if (rest[1] != 0 && rest[1] != kMarker) {
      return rest;
    }
    rest = rest.subspan(1);
  }
}

bool has_length(std::uint8_t marker) {
  return marker >= 0xC0 && (marker < kFirstRestart || marker >= kStartOfScan);
}

Shape inspect(Bytes frame) {
  if (frame.size() < 2 || frame[0] != kMarker || frame[1] != kStartOfImage) return Shape::kDamaged;
  bool has_scan = false;
  for (Bytes rest = frame.subspan(2); rest.size() >= 2 && rest[0] == kMarker;) {
    const std::uint8_t marker = rest[1];
    if (marker == kEndOfImage) return has_scan ? Shape::kWhole : Shape::kDamaged;
    if (marker == kMarker) {
      rest = rest.subspan(1);
      continue;
    }
    if (!has_length(marker) || rest.size() < 4) break;
    const std::size_t length = 2 + (rest[2] << 8 | rest[3]);
    if (length >= rest.size()) break;
    rest = rest.subspan(length);
    if (marker == kStartOfScan) {
      has_scan = true;
      rest = skip_scan(rest);
      if (rest.empty()) return Shape::kUnended;
    } else if (!has_scan) {
      // Decoders skip stray bytes between headers, and some cameras send them.
      rest = rest.subspan(std::ranges::find(rest, kMarker) - rest.begin());
    }
  }
  return Shape::kDamaged;
}

}  // namespace

bool JpegFilter::accepts(Bytes frame) {
  switch (inspect(frame)) {
    case Shape::kWhole:
      marks_ends_ = true;
      return true;
    case Shape::kUnended:
      unmarked_frames_ = std::min(unmarked_frames_ + 1, kUnmarkedFramesOfAHabit + 1);
      return !marks_ends_ && unmarked_frames_ > kUnmarkedFramesOfAHabit;
    case Shape::kDamaged:
      break;
  }
  return false;
}

}  // namespace satin
