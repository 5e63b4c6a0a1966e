#include "v4l2/device.h"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <span>

#include "protocol/json.h"

namespace satin::v4l2 {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSysfsNodes = "/sys/class/video4linux";

/// A device chooses these bytes, and they end up in terminals, logs and files.
std::string printable(std::span<const std::uint8_t> field) {
  std::string text(field.begin(), std::ranges::find(field, 0));
  std::ranges::replace_if(
      text, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
  text.erase(text.find_last_not_of(' ') + 1);
  // Through JSON, which mends a name that the kernel cut in the middle of a character.
  return Json::parse(to_text(text));
}

}  // namespace

Device::Device(const fs::path& path) : file_(path, O_RDWR | O_NONBLOCK | O_NOCTTY) {
  if (!call(VIDIOC_QUERYCAP, info_)) throw_errno(path.string() + " is not a video device");
}

std::string Device::name() const {
  return printable(info_.card);
}

std::string Device::bus() const {
  return printable(info_.bus_info);
}

bool Device::is_loopback() const {
  return printable(info_.driver) == "v4l2 loopback";
}

fs::path sysfs_folder(const fs::path& node) {
  return kSysfsNodes / node.filename();
}

std::vector<fs::path> video_nodes() {
  std::vector<fs::path> nodes;
  std::error_code no_video_support;
  for (const auto& entry : fs::directory_iterator(kSysfsNodes, no_video_support)) {
    const fs::path name = entry.path().filename();
    if (name.native().starts_with("video")) nodes.push_back("/dev" / name);
  }
  std::ranges::sort(nodes, {},
                    [](const fs::path& node) { return std::pair(node.native().size(), node); });
  return nodes;
}

std::optional<fs::path> find_own_loopback() {
  for (const fs::path& node : video_nodes()) {
    const fs::path folder = sysfs_folder(node);
    std::string name;
    std::getline(std::ifstream(folder / "name"), name);
    std::error_code gone;
    if (name == kOwnName && exists(folder / "max_openers", gone)) return node;
  }
  return std::nullopt;
}

}  // namespace satin::v4l2
