#include "satin/setting.h"

#include <cmath>
#include <limits>
#include <sstream>
#include <stdexcept>

namespace satin {

void SettingInfo::check(double value) const {
  const bool whole_if_needed = kind == Kind::kReal || value == std::floor(value);
  if (value >= min && value <= max && whole_if_needed) return;

  std::ostringstream message;
  message.precision(std::numeric_limits<double>::digits10);
  message << key << " is " << value << "; use ";
  if (kind == Kind::kChoice) {
    for (const Choice& choice : choices) {
      message << (&choice == choices.data() ? "" : " or ") << choice.name;
    }
  } else {
    message << (kind == Kind::kInteger ? "a whole number from " : "") << min << " to " << max;
  }
  throw std::invalid_argument(message.str());
}

}  // namespace satin
