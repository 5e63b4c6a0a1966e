#include "support/clips.h"

#include <gst/video/video.h>

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "support/element.h"

namespace satin::test {
namespace {

Picture luma_of_sample(GstSample* sample, int height) {
  GstVideoInfo info;
  gst_video_info_from_caps(&info, gst_sample_get_caps(sample));
  Picture luma = luma_of_buffer(info, gst_sample_get_buffer(sample));
  const cv::Mat source(info.height, info.width, CV_8U, luma.bytes().data());
  if (height == 0) height = info.height;
  Picture picture(info.width * height / info.height, height);
  const cv::Mat target(picture.height(), picture.width(), CV_8U, picture.bytes().data());
  cv::resize(source, target, target.size(), 0, 0,
             height < info.height ? cv::INTER_AREA : cv::INTER_CUBIC);
  return picture;
}

}  // namespace

std::vector<std::filesystem::path> find_clips() {
  const char* named = std::getenv("SATIN_TEST_DATA");
  const auto folder = std::filesystem::path(named ? named : SATIN_DEFAULT_TEST_DATA) / "video";
  std::error_code missing;
  std::vector<std::filesystem::path> clips(std::filesystem::directory_iterator(folder, missing),
                                           {});
  std::ranges::sort(clips);
  return clips;
}

std::vector<Picture> read_clip(const std::filesystem::path& path, int max_frames, int height) {
  gst_init(nullptr, nullptr);
  const gst::Handle<GstElement> pipeline(
      gst_parse_launch("filesrc name=file ! decodebin ! videoconvert ! video/x-raw,format=I420 ! "
                       "appsink name=sink sync=false max-buffers=2",
                       nullptr));
  gst_child_proxy_set(GST_CHILD_PROXY(pipeline.get()), "file::location", path.c_str(), nullptr);
  const gst::Handle<GstElement> sink(gst_bin_get_by_name(GST_BIN(pipeline.get()), "sink"));
  gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);

  std::vector<Picture> frames;
  while (std::ssize(frames) < max_frames) {
    GstSample* pulled = nullptr;
    g_signal_emit_by_name(sink.get(), "try-pull-sample", 20 * GST_SECOND, &pulled);
    if (!pulled) break;
    frames.push_back(luma_of_sample(gst::Handle<GstSample>(pulled).get(), height));
  }
  gst_element_set_state(pipeline.get(), GST_STATE_NULL);
  if (frames.empty()) throw std::runtime_error("cannot decode " + path.string());
  return frames;
}

}  // namespace satin::test
