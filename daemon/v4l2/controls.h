// The `camera.*` keys that stand for a camera's own controls.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "settings/keys.h"
#include "v4l2/device.h"

namespace satin::v4l2 {

class ControlPanel {
 public:
  struct Range {
    int min;
    int max;
    int default_value;
  };

  virtual ~ControlPanel() = default;

  /// Nothing if the camera lacks the control.
  [[nodiscard]] virtual std::optional<Range> range(std::uint32_t id) const = 0;
  virtual bool set(std::uint32_t id, int value) = 0;
};

class DeviceControls final : public ControlPanel {
 public:
  explicit DeviceControls(const std::filesystem::path& path) : device_(path) {}

  [[nodiscard]] std::optional<Range> range(std::uint32_t id) const override;
  bool set(std::uint32_t id, int value) override;

 private:
  Device device_;
};

/// Puts settings into a camera. A key at "default" leaves its control alone, unless this has moved
/// it, so that other tools keep working.
class ControlKeeper {
 public:
  /// Returns a sentence for each setting that the camera could not follow.
  std::vector<std::string> apply(const Values& settings, ControlPanel& panel);

 private:
  std::set<std::string> moved_;
};

}  // namespace satin::v4l2
