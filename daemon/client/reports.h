// The daemon's answers as text for people. Each ends with a newline.
#pragma once

#include <string>

#include "protocol/json.h"

namespace satin {

std::string report_status(const Json& status);
std::string report_values(const Json& values);
std::string report_origins(const Json& descriptions);
std::string report_presets(const Json& presets);
std::string report_cameras(const Json& cameras);

/// One line for each change, or for a status.
std::string report_notification(const Json& notification);

}  // namespace satin
