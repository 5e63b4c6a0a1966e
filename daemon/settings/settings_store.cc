#include "settings/settings_store.h"

#include <fmt/format.h>
#include <glib.h>

#include <utility>

#include "built_in_presets.h"

namespace satin {
namespace {

ConfigFile read_tuning(const std::filesystem::path& path) try {
  return read_config(path);
} catch (const ConfigError& error) {
  throw ConfigError(
      fmt::format("{} (or move the file away, to start without saved tuning)", error.what()));
}

}  // namespace

SettingsStore::SettingsStore(ConfigFiles files, Values command_line) : files_(std::move(files)) {
  layers_[kDefault] = parse_config(kBuiltInPresets, "presets.toml");
  for (const Key& key : all_keys()) layers_[kDefault].values[key.name] = key.default_value;
  layers_[kCommandLine].values = std::move(command_line);
  reload();
}

void SettingsStore::reload() {
  if (files_.is_user_file_required && !exists(files_.user))
    throw ConfigError(files_.user.string() + ": the file has gone");
  std::array files{read_config(files_.system), read_config(files_.user), read_tuning(files_.saved)};
  std::ranges::move(files, &layers_[kSystem]);
  for (const std::string& key : reset_since_save_) layers_[kSaved].values.erase(key);
}

SettingsStore::Layer SettingsStore::winner(const std::string& key, Layer highest) const {
  int layer = highest;
  while (layer > kDefault && !layers_.at(layer).values.contains(key)) --layer;
  return static_cast<Layer>(layer);
}

const Json& SettingsStore::value(const std::string& key) const {
  return layers_[winner(key)].values.at(key);
}

Values SettingsStore::values() const {
  Values all;
  for (const Key& key : all_keys()) all.emplace(key.name, value(key.name));
  return all;
}

SettingsStore::Origin SettingsStore::origin(const std::string& key) const {
  constexpr std::array kNames{"default", "system", "user", "saved", "command-line", "live"};
  const Layer layer = winner(key);
  const auto place = layers_[layer].places.find(key);
  return {kNames.at(layer), place == layers_[layer].places.end() ? "" : place->second};
}

std::vector<std::string> SettingsStore::hidden_edits() const {
  std::vector<std::string> notes;
  for (const Key& key : all_keys()) {
    const Layer edited = winner(key.name, kUser);
    const Layer hiding = winner(key.name);
    if (edited == kDefault || (hiding != kSaved && hiding != kLive)) continue;
    const Json& hidden = layers_[edited].values.at(key.name);
    if (hidden == value(key.name)) continue;
    notes.push_back(
        fmt::format("{0}: {1} = {2} is hidden by {3} ({4}); to use it, run: satinctl reset {1} && "
                    "satinctl save",
                    layers_[edited].places.at(key.name), key.name, to_text(hidden),
                    hiding == kSaved ? "saved tuning" : "a live change", to_text(value(key.name))));
  }
  return notes;
}

void SettingsStore::set(const Values& changes) {
  for (const auto& [key, changed] : changes) layers_[kLive].values[key] = changed;
}

void SettingsStore::reset(const std::string& key) {
  layers_[kLive].values.erase(key);
  layers_[kSaved].values.erase(key);
  reset_since_save_.insert(key);
}

std::vector<std::string> SettingsStore::preset_names() const {
  std::set<std::string> names;
  for (const ConfigFile& layer : layers_) {
    for (const auto& preset : layer.presets) names.insert(preset.first);
  }
  return {names.begin(), names.end()};
}

Values SettingsStore::preset(const std::string& name) const {
  for (int layer = kLive; layer >= kDefault; --layer) {
    const auto& presets = layers_.at(layer).presets;
    if (!presets.contains(name)) continue;
    Values look = presets.at(name);
    for (const Key& key : all_keys()) {
      if (key.is_part_of_look) look.emplace(key.name, key.default_value);
    }
    return look;
  }
  throw std::invalid_argument(fmt::format("there is no preset {}; use one of: {}", to_text(name),
                                          fmt::join(preset_names(), ", ")));
}

std::filesystem::path SettingsStore::save() {
  const std::filesystem::path& path = files_.saved;
  std::error_code missing;
  if (path.empty())
    throw std::runtime_error("there is nowhere to save: set HOME or XDG_STATE_HOME");
  if (equivalent(path, files_.user, missing)) {
    throw std::runtime_error(path.string() +
                             " is also the configuration file; give --config another");
  }

  Values tuning = layers_[kLive].values;
  tuning.insert(layers_[kSaved].values.begin(), layers_[kSaved].values.end());
  const std::string text =
      "# Written by `satinctl save`, and replaced by the next. Your own edits go in satin.toml.\n" +
      format_config(tuning);
  ConfigFile saved = parse_config(text, path.string());

  create_directories(path.parent_path());
  g_autoptr(GError) error = nullptr;
  const auto atomic = static_cast<GFileSetContentsFlags>(G_FILE_SET_CONTENTS_CONSISTENT |
                                                         G_FILE_SET_CONTENTS_DURABLE);
  if (!g_file_set_contents_full(path.c_str(), text.c_str(), -1, atomic, 0600, &error)) {
    throw std::runtime_error(fmt::format("cannot save: {}", error->message));
  }

  layers_[kSaved] = std::move(saved);
  reset_since_save_.clear();
  // A live value must stay where it is what overrides the command line.
  std::erase_if(layers_[kLive].values, [this](const auto& live) {
    return !layers_[kCommandLine].values.contains(live.first);
  });
  return path;
}

}  // namespace satin
