#pragma once

#include <gst/video/video.h>

#include <cstdint>
#include <span>
#include <vector>

namespace satin {

/// Sees `bytes`, which must hold `info.size`, as a frame that needs no unmapping.
inline GstVideoFrame frame_over(const GstVideoInfo& info, void* bytes) {
  GstVideoFrame frame{};
  frame.info = info;
  for (guint plane = 0; plane < GST_VIDEO_INFO_N_PLANES(&info); ++plane) {
    frame.data[plane] = static_cast<std::uint8_t*>(bytes) + info.offset[plane];
  }
  return frame;
}

/// A frame in memory of its own.
class OwnedFrame {
 public:
  explicit OwnedFrame(const GstVideoInfo& info)
      : bytes_(info.size), frame_(frame_over(info, bytes_.data())) {}
  OwnedFrame(const OwnedFrame&) = delete;
  OwnedFrame& operator=(const OwnedFrame&) = delete;
  ~OwnedFrame() = default;

  [[nodiscard]] GstVideoFrame& get() { return frame_; }
  [[nodiscard]] std::span<std::uint8_t> bytes() { return bytes_; }

 private:
  std::vector<std::uint8_t> bytes_;
  GstVideoFrame frame_;
};

}  // namespace satin
