#include "video/placeholder.h"

#include <fmt/format.h>
#include <gst/app/app.h>
#include <spdlog/spdlog.h>

#include <array>

#include "video/gstreamer.h"

namespace satin {
namespace {

constexpr std::uint8_t kBackgroundLuma = 44;

const char* words_for(std::optional<Fault::Kind> fault) {
  constexpr std::array kWords{"No camera is connected", "Another app is using the camera",
                              "Satin may not open the camera", "The camera has stopped sending",
                              "The camera has failed"};
  return fault ? kWords.at(static_cast<std::size_t>(*fault)) : "Starting the camera";
}

void write_words(const char* words, OwnedFrame& frame) {
  const Pipeline pipeline(
      fmt::format(
          "appsrc name=blank format=time ! textoverlay text=\"{}\" font-desc=\"Sans 16\" "
          "valignment=center draw-shadow=false draw-outline=false ! appsink name=done sync=false",
          words),
      [](GstMessage*) {});
  const GstVideoInfo& info = frame.get().info;
  const gst::Handle<GstCaps> caps(gst_video_info_to_caps(&info));
  const gst::Handle<GstBuffer> blank(
      gst_buffer_new_memdup(frame.bytes().data(), frame.bytes().size()));
  blank->pts = 0;
  const gst::Handle<GstSample> input(gst_sample_new(blank.get(), caps.get(), nullptr, nullptr));
  pipeline.play();
  gst_app_src_push_sample(GST_APP_SRC(pipeline.element("blank").get()), input.get());
  const gst::Handle<GstSample> output(
      gst_app_sink_try_pull_sample(GST_APP_SINK(pipeline.element("done").get()), 10 * GST_SECOND));
  if (!output) throw std::runtime_error("textoverlay gave no picture");
  gst_buffer_extract(gst_sample_get_buffer(output.get()), 0, frame.bytes().data(),
                     frame.bytes().size());
}

}  // namespace

const GstVideoFrame& Placeholder::get(const VideoFormat& format, std::optional<Fault::Kind> fault) {
  if (frame_ && format == format_ && fault == fault_) return frame_->get();
  format_ = format;
  fault_ = fault;
  frame_.emplace(output_info(format.width, format.height));
  for (bool is_luma = true; std::uint8_t & byte : frame_->bytes()) {
    byte = std::exchange(is_luma, !is_luma) ? kBackgroundLuma : 128;
  }
  try {
    write_words(words_for(fault), *frame_);
  } catch (const std::runtime_error& error) {
    spdlog::warn("the placeholder has no words; install gstreamer1.0-x: {}", error.what());
  }
  return frame_->get();
}

}  // namespace satin
