#pragma once

#include <gst/check/gstharness.h>
#include <gst/video/video.h>

#include <string>
#include <vector>

#include "common/handles.h"
#include "support/picture.h"

namespace satin::test {

using Buffer = gst::Handle<GstBuffer>;
using Message = gst::Handle<GstMessage>;

/// Starts GStreamer with the elements that are linked in, whichever plugin is installed.
void register_elements();

GstVideoInfo make_video_info(PixelFormat format, int width, int height);

/// A whole video frame with this luma. Every other byte is 128.
Buffer make_buffer(const GstVideoInfo& info, const Picture& luma);

Picture luma_of_buffer(const GstVideoInfo& info, GstBuffer* buffer);

/// A `satinsmooth` in a GstHarness, with a bus. The stream is not live, and has 30 frames a second.
class Element {
 public:
  /// `properties` as on a gst-launch line.
  explicit Element(const std::string& properties = "");
  Element(const Element&) = delete;
  Element& operator=(const Element&) = delete;
  ~Element();

  [[nodiscard]] GstHarness* harness() const { return harness_; }
  [[nodiscard]] GstElement* get() const { return harness_->element; }
  [[nodiscard]] const GstVideoInfo& info() const { return info_; }

  void set(const char* property, const char* value) const;
  void negotiate(PixelFormat format, int width, int height);

  /// Stamps the buffer with the next frame's time, unless it is shared. Null if nothing came out.
  Buffer push(Buffer buffer);

  /// Pushes a frame in the negotiated format, and gives the luma that comes out.
  Picture filter(const Picture& luma);

  [[nodiscard]] gst::Handle<GstStructure> stats() const;

  /// The messages of this type so far. Others are dropped.
  [[nodiscard]] std::vector<Message> take_messages(GstMessageType type) const;

  /// The text of the first error message, if there was one.
  [[nodiscard]] std::string take_error() const;

 private:
  GstHarness* harness_;
  gst::Handle<GstBus> bus_;
  GstVideoInfo info_{};
  int frames_ = 0;
};

}  // namespace satin::test
