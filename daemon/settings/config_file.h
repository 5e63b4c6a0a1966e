// The TOML form of settings.
#pragma once

#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>

#include "settings/keys.h"

namespace satin {

/// The top-level `version` of a file. One without it is of version 1.
inline constexpr int kConfigVersion = 1;
inline constexpr std::size_t kMaxConfigBytes = std::size_t{1024} * 1024;

/// Its message starts with the file and, where there is one, the line.
class ConfigError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct ConfigFile {
  Values values;
  std::map<std::string, std::string> places;  ///< "file:line", by key.
  std::map<std::string, Values> presets;
};

/// Checks every key and value. Throws ConfigError.
ConfigFile parse_config(std::string_view text, const std::string& file_name);

/// The same from a file. One that does not exist is empty.
ConfigFile read_config(const std::filesystem::path& path);

std::string format_config(const Values& values);

}  // namespace satin
