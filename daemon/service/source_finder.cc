#include "service/source_finder.h"

#include <fmt/format.h>

#include <algorithm>

namespace satin {

namespace fs = std::filesystem;

SourceFinder::Found SourceFinder::find(const std::string& source, const VideoFormat& format,
                                       const std::vector<std::string>& own_outputs) {
  if (std::exchange(source_, source) != source) camera_.reset();
  if (source.starts_with("gst:")) {
    return {PipelineInput{source.substr(4)}, {{"kind", "pipeline"}, {"name", source}}};
  }
  if (source.starts_with(kCameraPrefix)) {
    return find_camera(std::string_view(source).substr(kCameraPrefix.size()), format, own_outputs);
  }
  std::error_code missing;
  const bool is_file =
      source != "auto" && (fs::is_regular_file(source, missing) ||
                           (source.starts_with('/') && !source.starts_with("/dev/")));
  if (is_file) return {FileInput{source}, {{"kind", "file"}, {"name", source}}};
  return find_camera(source, format, own_outputs);
}

SourceFinder::Found SourceFinder::find_camera(std::string_view wanted, const VideoFormat& format,
                                              const std::vector<std::string>& own_outputs) {
  v4l2::CameraList list = v4l2::list_cameras(format);
  std::erase_if(list.cameras, [&](const v4l2::Camera& camera) {
    std::error_code missing;
    return std::ranges::any_of(own_outputs, [&](const std::string& output) {
      return fs::weakly_canonical(output, missing) == camera.path;
    });
  });

  const v4l2::Camera* camera = camera_ ? list.find_again(*camera_, had_twin_) : list.find(wanted);
  if (!camera && !list.forbidden.empty()) {
    throw Fault(Fault::Kind::kForbidden,
                fmt::format("no permission to open {}; run satinctl doctor",
                            list.forbidden.front().string()));
  }
  if (!camera && camera_)
    throw Fault(Fault::Kind::kMissing, fmt::format("\"{}\" is unplugged", camera_->name));
  if (!camera) {
    throw Fault(
        Fault::Kind::kMissing,
        wanted == "auto"
            ? "no camera is connected"
            : fmt::format("there is no camera or file \"{}\"; satinctl camera lists the cameras",
                          wanted));
  }

  move_controls_to(*camera, list);
  const std::string label = list.label_of(*camera);
  had_twin_ = label != camera->name || (camera_ && had_twin_);
  camera_ = *camera;
  const v4l2::Mode& mode = choose_mode(camera->modes, format);
  return {CameraInput{camera->path, mode},
          {{"kind", "camera"},
           {"name", label},
           {"device", camera->path.string()},
           {"mode", mode.describe()}}};
}

void SourceFinder::move_controls_to(const v4l2::Camera& camera, const v4l2::CameraList& list) {
  const v4l2::Camera* previous = controlled_ ? list.find_again(*controlled_, had_twin_) : nullptr;
  controlled_ = camera;
  if (previous == &camera) return;
  if (previous) {
    v4l2::DeviceControls panel(previous->path);
    controls_.restore(panel);
  }
  controls_ = {};
}

void SourceFinder::end_call() {
  if (source_ == "auto") camera_.reset();
}

std::vector<std::string> SourceFinder::apply_controls(const Values& settings) {
  if (!camera_) return {};
  try {
    v4l2::DeviceControls panel(camera_->path);
    return controls_.apply(settings, panel);
  } catch (const std::system_error&) {
    return {};  // It has just gone, which the stream reports.
  }
}

}  // namespace satin
