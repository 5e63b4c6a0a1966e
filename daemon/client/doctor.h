#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "protocol/json.h"

namespace satin {

struct Finding {
  enum class Level { kFine, kNote, kFault };

  std::string subject;
  Level level = Level::kFine;
  std::string detail;
  std::string remedy{};  ///< A command, where there is one.
};

/// Looks for the usual faults of a set-up. It needs no daemon, and changes nothing.
std::vector<Finding> examine(const std::vector<std::filesystem::path>& sockets);

Json to_json(const std::vector<Finding>& findings);
std::string report_findings(const std::vector<Finding>& findings);

}  // namespace satin
