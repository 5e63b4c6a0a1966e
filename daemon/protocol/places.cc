#include "protocol/places.h"

#include <cstdlib>

namespace satin {
namespace {

namespace fs = std::filesystem;

fs::path user_file(const char* variable, const char* under_home, const char* name) {
  if (const fs::path base = environment(variable); !base.empty()) return base / "satin" / name;
  const fs::path home = environment("HOME");
  return home.empty() ? home : home / under_home / "satin" / name;
}

}  // namespace

std::string environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): Satin never sets any.
  return value ? value : "";
}

std::vector<fs::path> default_sockets() {
  const fs::path session = environment("XDG_RUNTIME_DIR");
  if (session.empty()) return {kSystemSocket};
  return {session / "satin" / "control.sock", kSystemSocket};
}

ConfigFiles default_config_files() {
  const fs::path service_state = environment("STATE_DIRECTORY");
  return {.system = "/etc/satin/satin.toml",
          .user = user_file("XDG_CONFIG_HOME", ".config", "satin.toml"),
          .saved = service_state.empty()
                       ? user_file("XDG_STATE_HOME", ".local/state", "tuning.toml")
                       : service_state / "tuning.toml"};
}

fs::path own_plugin() {
  return (fs::read_symlink("/proc/self/exe").parent_path() / SATIN_PLUGIN_FROM_BIN)
      .lexically_normal();
}

fs::path pipewire_folder() {
  const fs::path own = environment("PIPEWIRE_RUNTIME_DIR");
  return own.empty() ? fs::path(environment("XDG_RUNTIME_DIR")) : own;
}

}  // namespace satin
