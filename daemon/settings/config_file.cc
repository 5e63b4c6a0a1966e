#include "settings/config_file.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <array>
#include <cmath>

#include "protocol/descriptor.h"

namespace satin {
namespace {

Json to_json(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* whole = node.as_integer()) return whole->get();
  if (const auto* real = node.as_floating_point(); real && std::isfinite(real->get()))
    return real->get();
  throw std::invalid_argument("this kind of value has no use here; give a number or a quoted text");
}

Json to_json_or_list(const toml::node& node) {
  if (!node.is_array()) return to_json(node);
  Json list = Json::array();
  for (const toml::node& item : *node.as_array()) list.push_back(to_json(item));
  return list;
}

class Reader {
 public:
  explicit Reader(const std::string& file_name) : file_name_(file_name) {}

  ConfigFile read(const toml::table& root) {
    if (const toml::node* version = root.get("version")) check_version(*version);
    for (const auto& [name, node] : root) {
      if (name == "presets") {
        read_presets(node);
      } else if (name != "version") {
        read_keys(std::string(name), node, file_.values);
      }
    }
    return std::move(file_);
  }

 private:
  [[nodiscard]] std::string place_of(const toml::node& node) const {
    return fmt::format("{}:{}", file_name_, node.source().begin.line);
  }

  [[noreturn]] void fail(const toml::node& node, std::string_view problem) const {
    throw ConfigError(fmt::format("{}: {}", place_of(node), problem));
  }

  void check_version(const toml::node& node) const {
    if (node.value<int>() != kConfigVersion) {
      fail(node,
           fmt::format("this Satin reads files of version {} only; a later one needs a newer Satin",
                       kConfigVersion));
    }
  }

  void read_presets(const toml::node& presets) {
    constexpr const char* kRemedy = "put each preset under a heading like [presets.NAME]";
    if (!presets.is_table()) fail(presets, kRemedy);
    for (const auto& [preset, table] : *presets.as_table()) {
      if (!table.is_table()) fail(table, kRemedy);
      Values& values = file_.presets[std::string(preset)];
      for (const auto& [name, node] : *table.as_table()) read_keys(std::string(name), node, values);
    }
  }

  void read_keys(const std::string& name, const toml::node& node, Values& values) {
    const toml::table* section = node.as_table();
    if (!section) return read_key(name, node, values);
    for (const auto& [inner, value] : *section) {
      read_key(fmt::format("{}.{}", name, inner.str()), value, values);
    }
  }

  void read_key(const std::string& name, const toml::node& node, Values& values) {
    const bool is_preset = &values != &file_.values;
    try {
      const Key& key = find_key(name);
      if (is_preset && (key.name == "camera.source" || key.name.starts_with("output."))) {
        fail(node, key.name + " cannot be part of a preset; move it to its own section");
      }
      if (!values.emplace(key.name, key.parse(to_json_or_list(node))).second) {
        fail(node, key.name + " is set twice; remove one");
      }
      if (!is_preset) file_.places[key.name] = place_of(node);
    } catch (const std::invalid_argument& error) {
      fail(node, error.what());
    }
  }

  const std::string& file_name_;
  ConfigFile file_;
};

/// The parser recurses once for each dot of a key, and a megabyte of them would overflow the stack.
void check_nesting(std::string_view text, const std::string& file_name) {
  constexpr int kMaxDotsInALine = 1000;
  int line = 1;
  int dots = 0;
  for (const char letter : text) {
    if (letter == '\n') {
      ++line;
      dots = 0;
    } else if (letter == '.' && ++dots > kMaxDotsInALine) {
      throw ConfigError(
          fmt::format("{}:{}: a line may hold at most {} dots", file_name, line, kMaxDotsInALine));
    }
  }
}

}  // namespace

ConfigFile parse_config(std::string_view text, const std::string& file_name) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw ConfigError(file_name + ":1: the file is in UTF-16; save it as UTF-8");
  }
  check_nesting(text, file_name);
  try {
    return Reader(file_name).read(toml::parse(text));
  } catch (const toml::parse_error& error) {
    throw ConfigError(
        fmt::format("{}:{}: {}; the file must be UTF-8, with lines like [smooth], sigma-r = 0.08 "
                    "or sigma-map = \"luma\"",
                    file_name, error.source().begin.line, error.description()));
  }
}

ConfigFile read_config(const std::filesystem::path& path) {
  std::string text;
  try {
    const Descriptor file(path, O_RDONLY | O_NONBLOCK);
    std::array<char, 16384> block{};
    while (const ssize_t count = read(file.get(), block.data(), block.size())) {
      if (count < 0) throw_errno("read");
      text.append(block.data(), count);
      if (text.size() > kMaxConfigBytes) {
        throw ConfigError(path.string() + ": a configuration file may be at most 1 MiB");
      }
    }
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::no_such_file_or_directory) return {};
    throw ConfigError(fmt::format("{}: cannot read it: {}", path.string(), error.code().message()));
  }
  return parse_config(text, path.string());
}

std::string format_config(const Values& values) {
  std::string text = fmt::format("version = {}\n", kConfigVersion);
  std::string section;
  for (const auto& [name, value] : values) {
    const std::size_t dot = name.find('.');
    if (std::exchange(section, name.substr(0, dot)) != name.substr(0, dot)) {
      text += fmt::format("\n[{}]\n", section);
    }
    // JSON spells these values as TOML does, and numbers in their shortest exact form.
    text += fmt::format("{} = {}\n", name.substr(dot + 1), to_text(value));
  }
  return text;
}

}  // namespace satin
