#include "v4l2/controls.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace satin::v4l2 {
namespace {

struct Control {
  const char* key;
  std::uint32_t id;
  std::uint32_t automatic_id = 0;  // The control that must be at `manual` for `id` to count.
  int manual = 0;
  std::array<int, 2> automatic{1, 1};  // To try in turn.
};

constexpr std::array kControls{
    // Webcams have a fixed aperture, and so call their automatic mode aperture priority.
    Control{"camera.exposure",
            V4L2_CID_EXPOSURE_ABSOLUTE,
            V4L2_CID_EXPOSURE_AUTO,
            V4L2_EXPOSURE_MANUAL,
            {V4L2_EXPOSURE_APERTURE_PRIORITY, V4L2_EXPOSURE_AUTO}},
    Control{"camera.white-balance", V4L2_CID_WHITE_BALANCE_TEMPERATURE,
            V4L2_CID_AUTO_WHITE_BALANCE},
    Control{"camera.focus", V4L2_CID_FOCUS_ABSOLUTE, V4L2_CID_FOCUS_AUTO},
    Control{"camera.anti-flicker", V4L2_CID_POWER_LINE_FREQUENCY},
    Control{"camera.brightness", V4L2_CID_BRIGHTNESS},
};

using Found = std::map<std::uint32_t, int>;

void remember(const Control& control, const ControlPanel& panel, Found& found) {
  for (const std::uint32_t id : {control.id, control.automatic_id}) {
    if (const auto value = found.contains(id) ? std::nullopt : panel.get(id)) found[id] = *value;
  }
}

void put_back(const Control& control, ControlPanel& panel, Found& found) {
  for (const std::uint32_t id : {control.id, control.automatic_id}) {
    if (const auto value = found.extract(id)) panel.set(id, value.mapped());
  }
}

bool set_word(const Control& control, const Json& word, ControlPanel& panel) {
  if (control.automatic_id != 0) {
    return std::ranges::any_of(control.automatic,
                               [&](int mode) { return panel.set(control.automatic_id, mode); });
  }
  constexpr std::array kMenu{"off", "50hz", "60hz", "auto"};  // V4L2's, for the mains frequency.
  const auto item = static_cast<int>(std::ranges::find(kMenu, to_bare_text(word)) - kMenu.begin());
  return panel.set(control.id, item);
}

/// Returns what went wrong.
std::optional<std::string> set_control(const Control& control, const Json& value,
                                       ControlPanel& panel) {
  constexpr const char* kUnsupported = "this camera does not support that";
  if (value.is_string()) {
    return set_word(control, value, panel) ? std::nullopt
                                           : std::optional<std::string>(kUnsupported);
  }
  const auto range = panel.range(control.id);
  if (!range) return kUnsupported;
  if (control.automatic_id != 0) panel.set(control.automatic_id, control.manual);
  const int nearest = std::max(range->min, std::min(value.get<int>(), range->max));
  if (!panel.set(control.id, nearest)) return "the camera refused it";
  if (nearest == value) return std::nullopt;
  return fmt::format("this camera takes {} to {}, so it is at {}", range->min, range->max, nearest);
}

}  // namespace

std::optional<ControlPanel::Range> DeviceControls::range(std::uint32_t id) const {
  v4l2_queryctrl query{};
  query.id = id;
  if (!device_.call(VIDIOC_QUERYCTRL, query) || (query.flags & V4L2_CTRL_FLAG_DISABLED) != 0) {
    return std::nullopt;
  }
  return Range{query.minimum, query.maximum};
}

std::optional<int> DeviceControls::get(std::uint32_t id) const {
  v4l2_control control{id, 0};
  return device_.call(VIDIOC_G_CTRL, control) ? std::optional(control.value) : std::nullopt;
}

bool DeviceControls::set(std::uint32_t id, int value) {
  v4l2_control control{id, value};
  return device_.call(VIDIOC_S_CTRL, control);
}

std::vector<std::string> ControlKeeper::apply(const Values& settings, ControlPanel& panel) {
  std::vector<std::string> problems;
  for (const Control& control : kControls) {
    const Json& value = settings.at(control.key);
    if (to_bare_text(value) == "default") {
      put_back(control, panel, found_);
      continue;
    }
    remember(control, panel, found_);
    if (const auto problem = set_control(control, value, panel)) {
      problems.push_back(fmt::format("{} is {}: {}", control.key, to_bare_text(value), *problem));
    }
  }
  return problems;
}

void ControlKeeper::restore(ControlPanel& panel) {
  for (const Control& control : kControls) put_back(control, panel, found_);
}

}  // namespace satin::v4l2
