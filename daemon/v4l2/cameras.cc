#include "v4l2/cameras.h"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

#include <algorithm>
#include <functional>

namespace satin::v4l2 {
namespace {

template <typename Test>
const Camera* first_of(const std::vector<Camera>& cameras, const Test& test) {
  const auto found = std::ranges::find_if(cameras, test);
  return found == cameras.end() ? nullptr : &*found;
}

bool is_named_infrared(const std::string& name) {
  std::vector<std::string> words;
  boost::split(words, boost::to_lower_copy(name), !boost::is_alnum());
  // The kernel cuts "Integrated Camera: Integrated IR Camera" short.
  return name.ends_with(": Integrated I") || std::ranges::any_of(words, [](const auto& word) {
           return word == "ir" || word == "infrared";
         });
}

}  // namespace

bool Camera::is_webcam() const {
  return !is_loopback && !is_named_infrared(name) &&
         std::ranges::any_of(modes, [](const Mode& mode) { return mode.encoding->has_colour; });
}

std::string CameraList::label_of(const Camera& camera) const {
  const auto is_twin = [&](const Camera& other) {
    return other.name == camera.name && other.bus != camera.bus;
  };
  return first_of(cameras, is_twin) ? fmt::format("{} ({})", camera.name, camera.bus) : camera.name;
}

const Camera* CameraList::find(std::string_view wanted) const {
  if (wanted == "auto") return first_of(cameras, &Camera::is_webcam);
  if (wanted.starts_with("/dev/")) {
    std::error_code missing;
    const std::filesystem::path node = std::filesystem::weakly_canonical(wanted, missing);
    return first_of(cameras, [&](const Camera& camera) { return camera.path == node; });
  }

  // A webcam's infrared node often has the same name as its colour one.
  std::vector<const Camera*> candidates;
  for (const Camera& camera : cameras) candidates.push_back(&camera);
  std::stable_partition(candidates.begin(), candidates.end(), std::mem_fn(&Camera::is_webcam));
  for (const Camera* camera : candidates) {
    if (wanted == camera->name || wanted == fmt::format("{} ({})", camera->name, camera->bus))
      return camera;
  }

  std::erase_if(candidates,
                [&](const Camera* camera) { return !boost::icontains(camera->name, wanted); });
  if (candidates.empty()) return nullptr;
  for (const Camera* other : candidates) {
    if (other->is_webcam() == candidates[0]->is_webcam() && other->bus != candidates[0]->bus) {
      throw std::invalid_argument(
          fmt::format(R"("{}" fits both "{}" and "{}"; give more of the name)", wanted,
                      label_of(*candidates[0]), label_of(*other)));
    }
  }
  return candidates[0];
}

const Camera* CameraList::find_again(const Camera& earlier, bool had_twin) const {
  const auto is_alike = [&](const Camera& camera) {
    return camera.name == earlier.name && camera.is_webcam() == earlier.is_webcam();
  };
  const Camera* same_port = first_of(
      cameras, [&](const Camera& camera) { return is_alike(camera) && camera.bus == earlier.bus; });
  // With a twin about, the one on another port may well be the twin.
  return same_port || had_twin ? same_port : first_of(cameras, is_alike);
}

CameraList list_cameras(const VideoFormat& wanted) {
  CameraList list;
  for (const std::filesystem::path& node : video_nodes()) {
    try {
      const Device device(node);
      const bool is_own = device.is_loopback() && device.name() == kOwnName;
      // Codecs and bare image sensors also capture.
      const bool is_part = device.can(V4L2_CAP_VIDEO_M2M | V4L2_CAP_IO_MC);
      if (is_own || is_part || !device.can(V4L2_CAP_VIDEO_CAPTURE)) continue;
      Camera camera{node, device.name(), device.bus(), device.is_loopback(),
                    list_modes(device, wanted)};
      if (!camera.modes.empty()) list.cameras.push_back(std::move(camera));
    } catch (const std::system_error& error) {
      const bool is_forbidden = error.code() == std::errc::permission_denied ||
                                error.code() == std::errc::operation_not_permitted;
      if (is_forbidden) list.forbidden.push_back(node);
    }
  }
  return list;
}

}  // namespace satin::v4l2
