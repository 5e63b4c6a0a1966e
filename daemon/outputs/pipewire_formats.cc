#include "outputs/pipewire_formats.h"

#include <spa/buffer/buffer.h>
#include <spa/buffer/meta.h>
#include <spa/param/video/format-utils.h>

#include <algorithm>

#include "satin/frame.h"
#include "video/gstreamer.h"

namespace satin {
namespace {

constexpr std::array<std::pair<spa_video_format, GstVideoFormat>, 4> kFormats{{
    {SPA_VIDEO_FORMAT_YUY2, GST_VIDEO_FORMAT_YUY2},
    {SPA_VIDEO_FORMAT_I420, GST_VIDEO_FORMAT_I420},
    {SPA_VIDEO_FORMAT_NV12, GST_VIDEO_FORMAT_NV12},
    {SPA_VIDEO_FORMAT_BGRx, GST_VIDEO_FORMAT_BGRx},
}};

const spa_pod* pod(void* built) {
  return static_cast<const spa_pod*>(built);
}

}  // namespace

// clang-format off
std::array<const spa_pod*, 2> offer_formats(spa_pod_builder& builder, const VideoFormat& native) {
  const spa_rectangle size{static_cast<std::uint32_t>(native.width),
                           static_cast<std::uint32_t>(native.height)};
  const spa_rectangle smallest{16, 16};
  const spa_rectangle largest{kMaxFrameSide, kMaxFrameSide};
  const spa_fraction rate{static_cast<std::uint32_t>(native.fps), 1};
  const spa_fraction slowest{1, 1};
  const spa_fraction fastest{240, 1};
  return {
      pod(spa_pod_builder_add_object(&builder, SPA_TYPE_OBJECT_Format, SPA_PARAM_EnumFormat,
          SPA_FORMAT_mediaType, SPA_POD_Id(SPA_MEDIA_TYPE_video),
          SPA_FORMAT_mediaSubtype, SPA_POD_Id(SPA_MEDIA_SUBTYPE_raw),
          SPA_FORMAT_VIDEO_format, SPA_POD_Id(SPA_VIDEO_FORMAT_YUY2),
          SPA_FORMAT_VIDEO_size, SPA_POD_Rectangle(&size),
          SPA_FORMAT_VIDEO_framerate, SPA_POD_Fraction(&rate),
          SPA_FORMAT_VIDEO_colorRange, SPA_POD_Id(SPA_VIDEO_COLOR_RANGE_16_235),
          SPA_FORMAT_VIDEO_colorMatrix, SPA_POD_Id(SPA_VIDEO_COLOR_MATRIX_BT601))),
      pod(spa_pod_builder_add_object(&builder, SPA_TYPE_OBJECT_Format, SPA_PARAM_EnumFormat,
          SPA_FORMAT_mediaType, SPA_POD_Id(SPA_MEDIA_TYPE_video),
          SPA_FORMAT_mediaSubtype, SPA_POD_Id(SPA_MEDIA_SUBTYPE_raw),
          SPA_FORMAT_VIDEO_format, SPA_POD_CHOICE_ENUM_Id(5, kFormats[0].first,
              kFormats[0].first, kFormats[1].first, kFormats[2].first, kFormats[3].first),
          SPA_FORMAT_VIDEO_size, SPA_POD_CHOICE_RANGE_Rectangle(&size, &smallest, &largest),
          SPA_FORMAT_VIDEO_framerate, SPA_POD_CHOICE_RANGE_Fraction(&rate, &slowest, &fastest))),
  };
}

std::array<const spa_pod*, 2> describe_buffers(spa_pod_builder& builder, const GstVideoInfo& info) {
  return {
      pod(spa_pod_builder_add_object(&builder, SPA_TYPE_OBJECT_ParamBuffers, SPA_PARAM_Buffers,
          SPA_PARAM_BUFFERS_buffers, SPA_POD_CHOICE_RANGE_Int(4, 2, 16),
          SPA_PARAM_BUFFERS_blocks, SPA_POD_Int(1),
          SPA_PARAM_BUFFERS_size, SPA_POD_Int(static_cast<int>(info.size)),
          SPA_PARAM_BUFFERS_stride, SPA_POD_Int(info.stride[0]),
          SPA_PARAM_BUFFERS_dataType,
              SPA_POD_CHOICE_FLAGS_Int(1 << SPA_DATA_MemFd | 1 << SPA_DATA_MemPtr))),
      pod(spa_pod_builder_add_object(&builder, SPA_TYPE_OBJECT_ParamMeta, SPA_PARAM_Meta,
          SPA_PARAM_META_type, SPA_POD_Id(SPA_META_Header),
          SPA_PARAM_META_size, SPA_POD_Int(static_cast<int>(sizeof(spa_meta_header))))),
  };
}
// clang-format on

std::optional<GstVideoInfo> parse_format(const spa_pod* format) {
  spa_video_info_raw raw{};
  if (!format || spa_format_video_raw_parse(format, &raw) < 0) return std::nullopt;
  const auto* known =
      std::ranges::find_if(kFormats, [&](const auto& pair) { return pair.first == raw.format; });
  GstVideoInfo info;
  if (known == kFormats.end() ||
      !gst_video_info_set_format(&info, known->second, raw.size.width, raw.size.height)) {
    return std::nullopt;
  }
  if (GST_VIDEO_INFO_IS_YUV(&info))
    info.colorimetry = output_info(info.width, info.height).colorimetry;
  return info;
}

}  // namespace satin
