#pragma once

#include <linux/videodev2.h>
#include <sys/ioctl.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "protocol/descriptor.h"

namespace satin::v4l2 {

/// The name of Satin's own virtual camera.
inline constexpr std::string_view kOwnName = "Satin";

/// An open video node.
class Device {
 public:
  /// Throws std::system_error, also if it is not a video node.
  explicit Device(const std::filesystem::path& path);

  /// An ioctl. On failure errno says why.
  template <typename Argument>
  bool call(unsigned long request, Argument& argument) const {
    return TEMP_FAILURE_RETRY(ioctl(fd(), request, &argument)) == 0;
  }

  [[nodiscard]] int fd() const { return file_.get(); }
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string bus() const;
  [[nodiscard]] bool is_loopback() const;
  [[nodiscard]] bool can(std::uint32_t capability) const {
    return (info_.device_caps & capability) != 0;
  }

 private:
  Descriptor file_;
  v4l2_capability info_{};
};

/// Where the kernel describes /dev/videoN.
std::filesystem::path sysfs_folder(const std::filesystem::path& node);

/// Every /dev/videoN, in order of number.
std::vector<std::filesystem::path> video_nodes();

/// The loopback that is named kOwnName. Opens no device, so it wakes no camera.
std::optional<std::filesystem::path> find_own_loopback();

}  // namespace satin::v4l2
