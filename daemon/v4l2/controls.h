// The `camera.*` keys that stand for a camera's own controls.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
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
  };

  virtual ~ControlPanel() = default;

  /// Nothing if the camera lacks the control.
  [[nodiscard]] virtual std::optional<Range> range(std::uint32_t id) const = 0;
  [[nodiscard]] virtual std::optional<int> get(std::uint32_t id) const = 0;
  virtual bool set(std::uint32_t id, int value) = 0;
};

class DeviceControls final : public ControlPanel {
 public:
  explicit DeviceControls(const std::filesystem::path& path) : device_(path) {}

  [[nodiscard]] std::optional<Range> range(std::uint32_t id) const override;
  [[nodiscard]] std::optional<int> get(std::uint32_t id) const override;
  bool set(std::uint32_t id, int value) override;

 private:
  Device device_;
};

/// Puts settings into one camera. A key at "default" leaves its control as it was found, so that
/// other tools keep working.
class ControlKeeper {
 public:
  /// Returns a sentence for each setting that the camera could not follow.
  std::vector<std::string> apply(const Values& settings, ControlPanel& panel);

  /// Leaves the camera as it was found.
  void restore(ControlPanel& panel);

 private:
  std::map<std::uint32_t, int> found_;  // The values of the controls that this has moved.
};

}  // namespace satin::v4l2
