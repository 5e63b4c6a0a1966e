#pragma once

#include <gst/video/video.h>

namespace satin::gst {

/// A video buffer, mapped for as long as this lives. False if it could not be.
class MappedFrame {
 public:
  MappedFrame(const GstVideoInfo& info, GstBuffer* buffer, GstMapFlags flags)
      : is_mapped_(gst_video_frame_map(&frame_, &info, buffer, flags)) {}
  MappedFrame(const MappedFrame&) = delete;
  MappedFrame& operator=(const MappedFrame&) = delete;
  ~MappedFrame() {
    if (is_mapped_) gst_video_frame_unmap(&frame_);
  }

  explicit operator bool() const { return is_mapped_; }
  [[nodiscard]] GstVideoFrame* get() { return &frame_; }

 private:
  GstVideoFrame frame_{};
  bool is_mapped_;
};

}  // namespace satin::gst
