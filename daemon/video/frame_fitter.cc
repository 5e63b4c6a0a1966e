#include "video/frame_fitter.h"

#include <gst/video/gstvideosink.h>

#include <algorithm>

namespace satin {
namespace {

bool has_same_shape(const GstVideoInfo& a, const GstVideoInfo& b) {
  return a.finfo == b.finfo && a.width == b.width && a.height == b.height;
}

}  // namespace

bool has_same_layout(const GstVideoInfo& a, const GstVideoInfo& b) {
  return has_same_shape(a, b) && std::ranges::equal(a.stride, b.stride);
}

void FrameFitter::fit(const GstVideoFrame& from, GstVideoFrame& to) {
  if (has_same_shape(from.info, to.info)) {
    gst_video_frame_copy(&to, &from);
    return;
  }
  if (!has_same_shape(from.info, from_) || !has_same_shape(to.info, to_)) {
    from_ = from.info;
    to_ = to.info;
    to_.fps_n = from_.fps_n;  // The converter insists.
    to_.fps_d = from_.fps_d;
    const GstVideoRectangle picture{0, 0, from_.width, from_.height};
    const GstVideoRectangle whole{0, 0, to_.width, to_.height};
    GstVideoRectangle place{};
    gst_video_center_rect(&picture, &whole, &place, TRUE);
    // clang-format off
    converter_.reset(gst_video_converter_new(&from_, &to_, gst_structure_new("options",
        GST_VIDEO_CONVERTER_OPT_DEST_X, G_TYPE_INT, place.x & ~1,
        GST_VIDEO_CONVERTER_OPT_DEST_Y, G_TYPE_INT, place.y & ~1,
        GST_VIDEO_CONVERTER_OPT_DEST_WIDTH, G_TYPE_INT, std::max(place.w, 1),
        GST_VIDEO_CONVERTER_OPT_DEST_HEIGHT, G_TYPE_INT, std::max(place.h, 1),
        GST_VIDEO_CONVERTER_OPT_RESAMPLER_METHOD, GST_TYPE_VIDEO_RESAMPLER_METHOD,
            GST_VIDEO_RESAMPLER_METHOD_LINEAR,
        nullptr)));
    // clang-format on
  }
  gst_video_converter_frame(converter_.get(), &from, &to);
}

}  // namespace satin
