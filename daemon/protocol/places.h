// Where the daemon and its client find things.
#pragma once

#include <filesystem>
#include <vector>

namespace satin {

inline constexpr const char* kSystemSocket = "/run/satin/control.sock";

/// The user's, if there is a session, and then the system's. A daemon takes the first.
std::vector<std::filesystem::path> default_sockets();

/// A path is empty where it does not apply.
struct ConfigFiles {
  std::filesystem::path system;
  std::filesystem::path user;
  std::filesystem::path saved;
  bool is_user_file_required = false;  ///< It was asked for by name.
};

ConfigFiles default_config_files();

/// The plugin that was installed, or built, beside this program.
std::filesystem::path own_plugin();

/// The folder of the PipeWire that this process would reach. Empty outside a user's session.
std::filesystem::path pipewire_folder();

/// Empty if it is not set.
std::string environment(const char* name);

}  // namespace satin
