#pragma once

#include <optional>
#include <string>
#include <vector>

#include "v4l2/cameras.h"
#include "v4l2/controls.h"
#include "video/capture.h"

namespace satin {

/// Before a camera's name, so that no name can be taken for a file or a pipeline.
inline constexpr std::string_view kCameraPrefix = "camera:";

/// Finds what `camera.source` means right now, and keeps to one camera once it has found it.
/// It opens devices, so it may block.
class SourceFinder {
 public:
  struct Found {
    Input input;
    Json status;
  };

  /// Throws Fault. `own_outputs` are devices that must never be the source.
  Found find(const std::string& source, const VideoFormat& format,
             const std::vector<std::string>& own_outputs);

  /// Lets `auto` choose afresh. During a call it must not: when one camera is unplugged, another
  /// would start to show a room that nobody chose to show.
  void end_call();

  /// Puts the `camera.*` keys into the camera that was found last. Returns what it could not
  /// follow.
  std::vector<std::string> apply_controls(const Values& settings);

 private:
  Found find_camera(std::string_view wanted, const VideoFormat& format,
                    const std::vector<std::string>& own_outputs);

  void move_controls_to(const v4l2::Camera& camera, const v4l2::CameraList& list);

  std::string source_;
  std::optional<v4l2::Camera> camera_;
  bool had_twin_ = false;
  v4l2::ControlKeeper controls_;
  std::optional<v4l2::Camera> controlled_;  // The camera that controls_ is about.
};

}  // namespace satin
