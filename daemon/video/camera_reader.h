#pragma once

#include <functional>
#include <optional>
#include <thread>

#include "v4l2/stream.h"
#include "video/fault.h"
#include "video/frame_meter.h"
#include "video/gstreamer.h"

namespace satin {

/// Copies a camera's frames into an appsrc, on a thread of its own.
class CameraReader {
 public:
  using OnFault = std::function<void(const Fault&)>;

  /// Throws Fault. Later faults go to `on_fault`, on the thread.
  CameraReader(const std::filesystem::path& device, const v4l2::Mode& mode,
               gst::Handle<GstElement> appsrc, FrameMeter& meter, OnFault on_fault);

 private:
  void run(const std::stop_token& stop);
  void push(std::span<const std::uint8_t> bytes, bool is_damaged);

  v4l2::Stream stream_;
  std::optional<GstVideoInfo> layout_;  // Of a raw frame.
  gst::Handle<GstElement> appsrc_;
  gst::Handle<GstBufferPool> pool_;
  FrameMeter& meter_;
  OnFault on_fault_;
  Clock::time_point start_ = Clock::now();
  std::jthread thread_;  // Last, so that it stops first.
};

}  // namespace satin
