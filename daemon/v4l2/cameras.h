#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "v4l2/modes.h"

namespace satin::v4l2 {

struct Camera {
  std::filesystem::path path;
  std::string name;
  std::string bus;
  bool is_loopback = false;
  std::vector<Mode> modes;

  /// A real camera for colour pictures: no loopback, and not an infrared one.
  [[nodiscard]] bool is_webcam() const;
};

struct CameraList {
  /// Every node that gives pictures, but for Satin's own output.
  std::vector<Camera> cameras;
  std::vector<std::filesystem::path> forbidden;

  /// The camera's name, with its bus where two share the name.
  [[nodiscard]] std::string label_of(const Camera& camera) const;

  /// `wanted` is "auto", a device's path, a label, a name, or a part of one name in any case.
  /// Null if none fits. Throws std::invalid_argument if several do.
  [[nodiscard]] const Camera* find(std::string_view wanted) const;

  /// The same camera after a replug, which may have changed its number or its port. `had_twin`
  /// says whether another camera shared its name.
  [[nodiscard]] const Camera* find_again(const Camera& earlier, bool had_twin) const;
};

CameraList list_cameras(const VideoFormat& wanted = {1280, 720, 30});

}  // namespace satin::v4l2
