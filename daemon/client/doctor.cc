#include "client/doctor.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "client/rpc_client.h"
#include "protocol/places.h"
#include "settings/config_file.h"
#include "v4l2/cameras.h"

namespace satin {
namespace {

namespace fs = std::filesystem;
using enum Finding::Level;

constexpr const char* kJoinVideoGroup = "sudo usermod -aG video \"$USER\"  # then log in again";
constexpr const char* kReloadModule =
    "sudo modprobe -r v4l2loopback && sudo modprobe v4l2loopback  # stop Satin and OBS first";

std::string first_line(const fs::path& file) {
  std::string line;
  std::getline(std::ifstream(file), line);
  return line;
}

bool is_module_installed() {
  const std::string release = first_line("/proc/sys/kernel/osrelease");
  std::ifstream modules(fs::path("/lib/modules") / release / "modules.dep");
  for (std::string line; std::getline(modules, line);) {
    if (line.find("/v4l2loopback.ko") != std::string::npos) return true;
  }
  return false;
}

Finding examine_loopback() {
  if (!fs::exists("/sys/module/v4l2loopback")) {
    if (is_module_installed()) {
      return {"loopback", kFault,
              "the v4l2loopback module is not loaded; with Secure Boot, its key must be enrolled",
              "sudo modprobe v4l2loopback"};
    }
    return {"loopback", kFault, "the v4l2loopback module is not installed for this kernel",
            "sudo apt install v4l2loopback-dkms \"linux-headers-$(uname -r)\" && sudo modprobe "
            "v4l2loopback"};
  }
  const auto path = v4l2::find_own_loopback();
  if (!path) {
    return {"loopback", kFault, "the module is loaded, but has no device named Satin",
            fs::exists("/dev/v4l2loopback") ? "sudo v4l2loopback-ctl add -n Satin -x 1"
                                            : kReloadModule};
  }
  try {
    const v4l2::Device device(*path);
    if (device.can(V4L2_CAP_VIDEO_CAPTURE) && device.can(V4L2_CAP_VIDEO_OUTPUT)) {
      return {"loopback", kFault,
              path->string() + " lacks exclusive_caps=1, so Chrome will not list it",
              kReloadModule};
    }
    return {"loopback", kFine, path->string()};
  } catch (const std::system_error& error) {
    return {"loopback", kFault, error.what(),
            error.code() == std::errc::permission_denied ? kJoinVideoGroup : ""};
  }
}

/// The other processes that have a device open, as far as this user may see.
std::vector<std::pair<std::string, std::string>> holders_of(const fs::path& device) {
  std::vector<std::pair<std::string, std::string>> holders;
  std::error_code gone;
  for (const fs::path& process : std::vector<fs::path>(fs::directory_iterator("/proc", gone), {})) {
    if (std::isdigit(process.filename().native().front()) == 0) continue;
    for (fs::directory_iterator file(process / "fd", gone), end; file != end;
         file.increment(gone)) {
      if (fs::read_symlink(*file, gone) != device) continue;
      std::string name = first_line(process / "comm");
      std::erase_if(name, [](unsigned char letter) { return std::iscntrl(letter) != 0; });
      if (name != "satind") holders.emplace_back(name, process.filename());
      break;
    }
  }
  return holders;
}

void examine_cameras(std::vector<Finding>& findings) {
  const v4l2::CameraList list = v4l2::list_cameras();
  if (!list.forbidden.empty()) {
    findings.push_back({"group", kFault, "no permission to open " + list.forbidden.front().string(),
                        kJoinVideoGroup});
  } else if (!list.find("auto")) {
    findings.push_back({"camera", kFault,
                        "no colour camera is connected; check its cable and any privacy switch",
                        "sudo modprobe uvcvideo"});
  }
  for (const v4l2::Camera& camera : list.cameras) {
    if (!camera.is_webcam()) continue;
    const std::string name = fmt::format("{} ({})", list.label_of(camera), camera.path.string());
    const auto holders = holders_of(camera.path);
    if (holders.empty()) findings.push_back({"camera", kFine, name});
    for (const auto& [program, id] : holders) {
      const bool is_shared = program == "pipewire" || program == "wireplumber";
      findings.push_back(
          {"camera", kFault,
           fmt::format("{} is held by {} (process {}); choose Satin as the camera in {}", name,
                       program, id, is_shared ? "the app that uses it" : "that app, or end it"),
           is_shared ? "wpctl status  # shows which app" : "kill " + id});
    }
  }
}

Finding examine_pipewire() {
  boost::asio::io_context io;
  boost::asio::local::stream_protocol::socket socket(io);
  boost::system::error_code error = boost::asio::error::not_found;
  if (const fs::path folder = pipewire_folder(); !folder.empty())
    socket.connect((folder / "pipewire-0").string(), error);
  if (!error) return {"pipewire", kFine, "running"};
  return {"pipewire", kNote, "not running, so only apps that use V4L2 will see Satin",
          "sudo apt install pipewire wireplumber && systemctl --user enable --now pipewire "
          "wireplumber"};
}

Finding examine_plugin() {
  const fs::path plugin = own_plugin();
  if (!fs::exists(plugin))
    return {"plugin", kFault, plugin.string() + " is missing",
            "sudo cmake --install build/release"};
  const std::string folder = plugin.parent_path();
  if (fs::weakly_canonical(folder) == fs::weakly_canonical(SATIN_SYSTEM_PLUGINS) ||
      environment("GST_PLUGIN_PATH").find(folder) != std::string::npos) {
    return {"plugin", kFine, plugin};
  }
  return {"plugin", kNote, "satind finds it, but gst-launch-1.0 will not",
          fmt::format("export GST_PLUGIN_PATH='{}'", folder)};
}

Finding examine_configuration() {
  const ConfigFiles files = default_config_files();
  for (const fs::path& file : {files.system, files.user, files.saved}) {
    try {
      read_config(file);
    } catch (const ConfigError& error) {
      return {"config", kFault, error.what(),
              fmt::format("\"${{EDITOR:-nano}}\" '{}'", file.string())};
    }
  }
  return {"config", kFine, "no faults"};
}

Finding examine_daemon(const std::vector<fs::path>& sockets) {
  try {
    RpcClient client(sockets);
    const Json status = client.call("status");
    const Json& outputs = status.at("outputs");
    if (std::none_of(outputs.begin(), outputs.end(),
                     [](const Json& output) { return output.at("up") == true; })) {
      return {"daemon", kFault,
              "it runs, but has no output: " + to_bare_text(outputs.at(0).at("detail"))};
    }
    const std::string source = client.call("get", {{"key", "camera.source"}});
    const std::string_view camera =
        std::string_view(source).substr(source.starts_with("camera:") ? 7 : 0);
    const bool is_camera =
        !source.starts_with("gst:") && (source.starts_with("/dev/") || !source.starts_with('/'));
    if (is_camera && source != "auto" && status.at("source").value("kind", "") != "file" &&
        !v4l2::list_cameras().find(camera)) {
      return {"daemon", kFault, fmt::format("its camera, {}, is not connected", camera),
              "satinctl camera auto && satinctl save"};
    }
    if (status.at("problem").is_null() || status.at("state") == "idle") {
      return {"daemon", kFine,
              fmt::format("{} on {}", to_bare_text(status.at("state")), client.path().string())};
    }
    return {"daemon", kFault, to_bare_text(status.at("problem"))};
  } catch (const std::exception& error) {
    return {"daemon", kFault, error.what()};  // Its remedy is in the message.
  }
}

const char* name_of(Finding::Level level) {
  constexpr std::array kNames{"ok", "note", "fault"};
  return kNames.at(static_cast<std::size_t>(level));
}

}  // namespace

std::vector<Finding> examine(const std::vector<fs::path>& sockets) {
  std::vector<Finding> findings{examine_loopback()};
  examine_cameras(findings);
  findings.insert(findings.end(), {examine_pipewire(), examine_plugin(), examine_configuration(),
                                   examine_daemon(sockets)});
  return findings;
}

Json to_json(const std::vector<Finding>& findings) {
  Json list = Json::array();
  for (const Finding& finding : findings) {
    list.push_back({{"subject", finding.subject},
                    {"level", name_of(finding.level)},
                    {"detail", finding.detail},
                    {"remedy", finding.remedy}});
  }
  return list;
}

std::string report_findings(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& finding : findings) {
    text += fmt::format("{:<6}{:<9}{}\n", name_of(finding.level), finding.subject, finding.detail);
    if (!finding.remedy.empty()) text += fmt::format("{:15}$ {}\n", "", finding.remedy);
  }
  return text;
}

}  // namespace satin
