#include "video/v4l2_layout.h"

#include <algorithm>

#include "v4l2/modes.h"

namespace satin {
namespace {

GstVideoColorimetry colorimetry_of(const v4l2_pix_format& pixels) {
  const bool is_709 = pixels.ycbcr_enc == V4L2_YCBCR_ENC_DEFAULT
                          ? pixels.colorspace == V4L2_COLORSPACE_REC709
                          : pixels.ycbcr_enc == V4L2_YCBCR_ENC_709;
  const bool is_full = pixels.quantization == V4L2_QUANTIZATION_DEFAULT
                           ? pixels.colorspace == V4L2_COLORSPACE_JPEG
                           : pixels.quantization == V4L2_QUANTIZATION_FULL_RANGE;
  GstVideoColorimetry colorimetry{};
  gst_video_colorimetry_from_string(
      &colorimetry, is_709 ? GST_VIDEO_COLORIMETRY_BT709 : GST_VIDEO_COLORIMETRY_BT601);
  if (is_full) colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
  return colorimetry;
}

}  // namespace

std::optional<GstVideoInfo> to_video_info(const v4l2_pix_format& pixels) {
  const v4l2::Encoding* encoding = v4l2::find_encoding(pixels.pixelformat);
  GstVideoInfo info;
  if (!encoding || encoding->is_jpeg() ||
      !gst_video_info_set_format(&info, gst_video_format_from_string(encoding->name), pixels.width,
                                 pixels.height)) {
    return std::nullopt;
  }
  if (GST_VIDEO_INFO_IS_YUV(&info)) info.colorimetry = colorimetry_of(pixels);

  const int first_stride = std::max(static_cast<int>(pixels.bytesperline),
                                    info.width * GST_VIDEO_INFO_COMP_PSTRIDE(&info, 0));
  info.size = 0;
  for (int plane = 0; plane < static_cast<int>(GST_VIDEO_INFO_N_PLANES(&info)); ++plane) {
    info.offset[plane] = info.size;
    info.stride[plane] = gst_video_format_info_extrapolate_stride(info.finfo, plane, first_stride);
    info.size += static_cast<gsize>(info.stride[plane]) * GST_VIDEO_INFO_COMP_HEIGHT(&info, plane);
  }
  return info;
}

}  // namespace satin
