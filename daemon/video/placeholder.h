#pragma once

#include <optional>

#include "v4l2/modes.h"
#include "video/fault.h"
#include "video/owned_frame.h"

namespace satin {

/// The picture that readers get while there is no other. The other side of a call sees it too, so
/// it gives the reason in a few fixed words and names nothing.
class Placeholder {
 public:
  /// Without a fault, it says that the camera is starting.
  const GstVideoFrame& get(const VideoFormat& format, std::optional<Fault::Kind> fault);

 private:
  VideoFormat format_;
  std::optional<Fault::Kind> fault_;
  std::optional<OwnedFrame> frame_;
};

}  // namespace satin
