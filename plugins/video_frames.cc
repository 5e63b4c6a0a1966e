#include "video_frames.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

namespace satin::gst {

Handle<GstCaps> make_video_caps() {
  std::array<GstVideoFormat, kPixelLayouts.size()> formats{};
  std::ranges::transform(kPixelLayouts, formats.begin(), [](const PixelLayout& layout) {
    return gst_video_format_from_string(std::string(layout.name).c_str());
  });
  // The size is left open, so that one past the limit gets an error that names it.
  return Handle<GstCaps>(gst_video_make_raw_caps(formats.data(), formats.size()));
}

Frame view_of(const GstVideoFrame& frame) {
  const std::string_view name = GST_VIDEO_INFO_NAME(&frame.info);
  const auto* layout = std::ranges::find(kPixelLayouts, name, &PixelLayout::name);
  if (layout == kPixelLayouts.end()) {
    throw std::invalid_argument("Satin cannot filter " + std::string(name) + " frames");
  }

  Frame view{layout->format, GST_VIDEO_FRAME_WIDTH(&frame), GST_VIDEO_FRAME_HEIGHT(&frame)};
  for (guint plane = 0; plane < GST_VIDEO_FRAME_N_PLANES(&frame); ++plane) {
    view.planes.at(plane) = {static_cast<std::uint8_t*>(GST_VIDEO_FRAME_PLANE_DATA(&frame, plane)),
                             GST_VIDEO_FRAME_PLANE_STRIDE(&frame, plane)};
  }
  return view;
}

}  // namespace satin::gst
