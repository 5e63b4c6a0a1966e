#pragma once

#include <gst/video/video.h>

#include <memory>

namespace satin {

/// Copies frames into whichever size and format a reader has fixed, with bars rather than a
/// stretch.
class FrameFitter {
 public:
  /// The frames may change shape from one call to the next.
  void fit(const GstVideoFrame& from, GstVideoFrame& to);

 private:
  GstVideoInfo from_{};
  GstVideoInfo to_{};
  std::unique_ptr<GstVideoConverter, decltype(&gst_video_converter_free)> converter_{
      nullptr, gst_video_converter_free};
};

/// Whether one frame's bytes can stand for the other's.
bool has_same_layout(const GstVideoInfo& a, const GstVideoInfo& b);

}  // namespace satin
