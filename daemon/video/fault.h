#pragma once

#include <stdexcept>
#include <string>

namespace satin {

/// Why the source gives no frames.
class Fault : public std::runtime_error {
 public:
  enum class Kind { kMissing, kBusy, kForbidden, kStalled, kFailed };

  Fault(Kind kind, const std::string& detail) : std::runtime_error(detail), kind_(kind) {}

  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

}  // namespace satin
