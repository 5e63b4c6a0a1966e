#include "video/camera_reader.h"

#include <gst/app/gstappsrc.h>

#include <utility>

#include "common/pool.h"
#include "video/v4l2_layout.h"

namespace satin {
namespace {

// How long a silent camera can delay stopping.
constexpr std::chrono::milliseconds kPatience{100};

Fault to_fault(const std::system_error& error) {
  const auto kind = error.code() == std::errc::device_or_resource_busy ? Fault::Kind::kBusy
                    : error.code() == std::errc::no_such_device        ? Fault::Kind::kMissing
                                                                       : Fault::Kind::kFailed;
  return {kind, error.what()};
}

gst::Handle<GstCaps> make_caps(const v4l2_pix_format& format,
                               const std::optional<GstVideoInfo>& layout) {
  // The rate is left open, since the frames' own times are what count.
  if (layout) return gst::Handle<GstCaps>(gst_video_info_to_caps(&*layout));
  return gst::Handle<GstCaps>(gst_caps_new_simple("image/jpeg", "width", G_TYPE_INT, format.width,
                                                  "height", G_TYPE_INT, format.height, "framerate",
                                                  GST_TYPE_FRACTION, 0, 1, nullptr));
}

}  // namespace

CameraReader::CameraReader(const std::filesystem::path& device, const v4l2::Mode& mode,
                           gst::Handle<GstElement> appsrc, FrameMeter& meter, OnFault on_fault) try
    : stream_(device, mode),
      layout_(to_video_info(stream_.format())),
      appsrc_(std::move(appsrc)),
      pool_(gst_buffer_pool_new()),
      meter_(meter),
      on_fault_(std::move(on_fault)) {
  const gst::Handle<GstCaps> caps = make_caps(stream_.format(), layout_);
  g_object_set(appsrc_.get(), "caps", caps.get(), nullptr);
  gst::activate_pool(pool_.get(), caps.get(), stream_.format().sizeimage);
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
} catch (const std::system_error& error) {
  throw to_fault(error);
}

void CameraReader::run(const std::stop_token& stop) {
  const v4l2::Stream::Receiver receive = [this](auto bytes, bool is_damaged) {
    push(bytes, is_damaged);
  };
  try {
    while (!stop.stop_requested()) stream_.read(kPatience, receive);
  } catch (const std::system_error& error) {
    on_fault_(to_fault(error));
  }
}

void CameraReader::push(std::span<const std::uint8_t> bytes, bool is_damaged) {
  const Clock::duration time = Clock::now() - start_;
  GstBuffer* acquired = nullptr;
  gst_buffer_pool_acquire_buffer(pool_.get(), &acquired, nullptr);
  gst::Handle<GstBuffer> buffer(acquired);
  const std::size_t size =
      buffer ? gst_buffer_fill(buffer.get(), 0, bytes.data(), bytes.size()) : 0;
  if (is_damaged || size < (layout_ ? layout_->size : 1)) return meter_.count_corrupt();

  gst_buffer_set_size(buffer.get(), static_cast<gssize>(size));
  buffer->pts = time / std::chrono::nanoseconds(1);
  if (layout_) {
    gst_buffer_add_video_meta_full(
        buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_INFO_FORMAT(&*layout_), layout_->width,
        layout_->height, GST_VIDEO_INFO_N_PLANES(&*layout_), layout_->offset, layout_->stride);
  }
  // This hands over the only reference, so the effects can work in place.
  gst_app_src_push_buffer(GST_APP_SRC(appsrc_.get()), buffer.release());
}

}  // namespace satin
