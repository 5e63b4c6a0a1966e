// The little that the daemon needs on top of GStreamer's own calls.
#pragma once

#include <gst/video/video.h>

#include <functional>
#include <string>

#include "common/handles.h"

namespace satin {

/// Starts GStreamer with Satin's own plugin. Throws std::runtime_error.
void start_gstreamer();

/// What every output is given: YUY2 in BT.601 limited range. Apps assume that of a webcam, whatever
/// its tags say.
GstVideoInfo output_info(int width, int height);

/// A pipeline that stops when it is destroyed, which can take as long as its elements like.
class Pipeline {
 public:
  /// Sees each message on the thread that posts it.
  using Listener = std::function<void(GstMessage*)>;

  /// Throws std::runtime_error with the parser's complaint.
  Pipeline(const std::string& description, Listener listener);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline();

  [[nodiscard]] GstElement* get() const { return pipeline_.get(); }

  /// Null if there is none of that name.
  [[nodiscard]] gst::Handle<GstElement> element(const char* name) const;

  /// A failure comes as an error message.
  void play() const;

 private:
  Listener listener_;
  gst::Handle<GstElement> pipeline_;
};

/// The text of an error message, with the cause where that is only in its details.
std::string error_text(GstMessage* message);

/// Calls `probe` for as long as the pad lives. It must not throw.
void add_probe(GstElement* element, const char* pad, GstPadProbeType type,
               std::function<GstPadProbeReturn(GstPad*, GstPadProbeInfo*)> probe);

}  // namespace satin
