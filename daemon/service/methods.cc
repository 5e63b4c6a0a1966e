#include "service/methods.h"

#include <fmt/format.h>

#include <algorithm>

namespace satin {
namespace {

/// Refuses parameters that the method does not know: ignoring a misspelt one could reset every key.
std::optional<std::string> only_text(const Json& params, const char* name) {
  for (const auto& item : params.items()) {
    if (item.key() != name || !item.value().is_string()) {
      throw std::invalid_argument(
          fmt::format("this method's only parameter is \"{}\", a string", name));
    }
  }
  return params.empty() ? std::nullopt : std::optional<std::string>(params.at(name));
}

/// A client may choose among the cameras, but never name a file or a pipeline.
std::string choose_camera(std::string_view wanted) {
  if (wanted.starts_with(kCameraPrefix)) wanted.remove_prefix(kCameraPrefix.size());
  if (wanted == "auto") return "auto";
  const v4l2::CameraList list = v4l2::list_cameras();
  const v4l2::Camera* camera = wanted.empty() ? nullptr : list.find(wanted);
  if (!camera) {
    throw std::invalid_argument(
        fmt::format("there is no camera {}; satinctl camera lists them, and a file or a pipeline "
                    "can only be set in satin.toml",
                    to_text(wanted.substr(0, 80))));
  }
  return fmt::format("{}{}", kCameraPrefix, list.label_of(*camera));
}

class Methods {
 public:
  Methods(Service& service, SettingsStore& settings) : service_(service), settings_(settings) {}

  Json operator()(const std::string& method, const Json& params) const {
    if (method == "get") return get(params);
    if (method == "describe") return describe(params);
    if (method == "set") return set(params);
    if (method == "reset") return reset(params);
    if (method == "preset") return preset(params);
    if (method == "camera") return camera(params);

    constexpr std::array kPlain{"status", "watch", "toggle", "retrain", "save"};
    if (std::ranges::count(kPlain, method) > 0 && !params.empty())
      throw std::invalid_argument(method + " takes no parameters");
    if (method == "status" || method == "watch") return service_.status();
    if (method == "toggle")
      return change({{"effects.enabled", settings_.value("effects.enabled") == false}});
    if (method == "retrain") return {{"started", service_.retrain()}};
    if (method == "save") return {{"file", settings_.save().string()}};
    throw rpc::Error(rpc::Code::kMethodNotFound,
                     fmt::format("there is no method {}", to_text(method.substr(0, 40))));
  }

 private:
  /// The key that `params` names, or else all of them.
  static std::span<const Key> keys_in(const Json& params) {
    const auto name = only_text(params, "key");
    return name ? std::span(&find_key(*name), 1) : all_keys();
  }

  [[nodiscard]] Json get(const Json& params) const {
    return params.empty() ? Json(settings_.values())
                          : settings_.value(keys_in(params).front().name);
  }

  [[nodiscard]] Json describe(const Json& params) const {
    Json list = Json::array();
    for (const Key& key : keys_in(params)) {
      const SettingsStore::Origin origin = settings_.origin(key.name);
      list.push_back({{"key", key.name},
                      {"value", settings_.value(key.name)},
                      {"origin", origin.layer},
                      {"place", origin.place},
                      {"default", key.default_value},
                      {"allowed", key.allowed()},
                      {"help", key.help}});
    }
    return list;
  }

  [[nodiscard]] Json set(const Json& params) const {
    if (params.empty()) throw std::invalid_argument("set needs an object of keys and values");
    Values changes;
    for (const auto& item : params.items()) {
      const Key& key = find_key(item.key());
      if (key.name == "output.targets") {
        throw std::invalid_argument(
            "output.targets can only be set in satin.toml or with satind --output");
      }
      if (!changes.emplace(key.name, key.parse(item.value())).second) {
        throw std::invalid_argument(key.name + " is given twice");
      }
    }
    if (const auto source = changes.find("camera.source"); source != changes.end()) {
      source->second = choose_camera(source->second.get<std::string>());
    }
    return change(changes);
  }

  [[nodiscard]] Json reset(const Json& params) const {
    Json now = Json::object();
    for (const Key& key : keys_in(params)) {
      // Putting the look back must not switch to another camera in the middle of a call.
      if (params.empty() && key.name == "camera.source") continue;
      settings_.reset(key.name);
      now[key.name] = settings_.value(key.name);
    }
    service_.apply_settings();
    return now;
  }

  [[nodiscard]] Json preset(const Json& params) const {
    if (const auto name = only_text(params, "name")) return change(settings_.preset(*name));
    Json list = Json::array();
    for (const std::string& name : settings_.preset_names()) {
      const bool is_active = std::ranges::all_of(settings_.preset(name), [&](const auto& entry) {
        return settings_.value(entry.first) == entry.second;
      });
      list.push_back({{"name", name}, {"active", is_active}});
    }
    return list;
  }

  [[nodiscard]] Json camera(const Json& params) const {
    if (const auto name = only_text(params, "name")) {
      Json changed = change({{"camera.source", choose_camera(*name)}});
      service_.look_for_camera();
      return changed;
    }
    const VideoFormat format = format_in(settings_.values());
    const v4l2::CameraList found = v4l2::list_cameras(format);
    const Json status = service_.status();
    Json list = Json::array();
    for (const v4l2::Camera& each : found.cameras) {
      list.push_back({{"name", found.label_of(each)},
                      {"device", each.path.string()},
                      {"mode", choose_mode(each.modes, format).describe()},
                      {"webcam", each.is_webcam()},
                      {"active", status["state"] != "idle" &&
                                     status["source"].value("device", "") == each.path}});
    }
    return list;
  }

  [[nodiscard]] Json change(const Values& changes) const {
    settings_.set(changes);
    service_.apply_settings();
    return changes;
  }

  Service& service_;
  SettingsStore& settings_;
};

}  // namespace

rpc::Handler make_handler(Service& service, SettingsStore& settings) {
  return Methods(service, settings);
}

}  // namespace satin
