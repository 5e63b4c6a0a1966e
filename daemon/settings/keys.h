// Every key that the daemon has. Those of the effects come from their settings tables.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/json.h"

namespace satin {

/// By full key, such as "smooth.sigma-r".
using Values = std::map<std::string, Json>;

struct Key {
  struct Range {
    double min;
    double max;
    bool is_whole;
  };

  std::string name;
  std::string help;
  /// Its type is the key's, unless the key has a range or words.
  Json default_value;
  std::optional<Range> range{};
  std::vector<std::string> words{};
  bool is_part_of_look = false;  ///< A preset sets it.

  /// The value in its one spelling. Throws std::invalid_argument with what is allowed.
  [[nodiscard]] Json parse(const Json& value) const;

  /// Such as "auto or a whole number from 0 to 255".
  [[nodiscard]] std::string allowed() const;
};

std::span<const Key> all_keys();

/// A bare name means "smooth.". Throws std::invalid_argument, suggesting the nearest key.
const Key& find_key(std::string_view name);

}  // namespace satin
