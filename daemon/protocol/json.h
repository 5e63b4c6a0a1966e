#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace satin {

using Json = nlohmann::json;

/// Never throws: bytes from a device that are not UTF-8 are replaced.
inline std::string to_text(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// A string without its quotes, and anything else as JSON.
inline std::string to_bare_text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : to_text(value);
}

}  // namespace satin
