#pragma once

#include <array>
#include <set>
#include <string>
#include <vector>

#include "protocol/places.h"
#include "settings/config_file.h"

namespace satin {

/// The daemon's settings, in layers of which the last to have a key wins. Every change either
/// succeeds whole or throws and changes nothing.
class SettingsStore {
 public:
  struct Origin {
    const char* layer;
    std::string place;  ///< "file:line", if the layer is a file.
  };

  /// Throws ConfigError.
  SettingsStore(ConfigFiles files, Values command_line);

  /// Reads the files again. Live changes stay.
  void reload();

  [[nodiscard]] const Json& value(const std::string& key) const;
  [[nodiscard]] Values values() const;
  [[nodiscard]] Origin origin(const std::string& key) const;

  /// A sentence for each edit to a file that saved tuning or a live change hides.
  [[nodiscard]] std::vector<std::string> hidden_edits() const;

  /// The values must come from Key::parse().
  void set(const Values& changes);

  /// Drops the live and the saved value. The saved one returns at the next start, unless save()
  /// is called.
  void reset(const std::string& key);

  [[nodiscard]] std::vector<std::string> preset_names() const;

  /// What choosing a preset sets: its values, and the default for the rest of the look.
  [[nodiscard]] Values preset(const std::string& name) const;

  /// Makes the live changes part of the saved tuning. Returns the file.
  std::filesystem::path save();

 private:
  enum Layer { kDefault, kSystem, kUser, kSaved, kCommandLine, kLive, kLayerCount };

  [[nodiscard]] Layer winner(const std::string& key, Layer highest = kLive) const;

  ConfigFiles files_;
  std::array<ConfigFile, kLayerCount> layers_;
  std::set<std::string> reset_since_save_;
};

}  // namespace satin
