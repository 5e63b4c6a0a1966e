// JSON-RPC 2.0, one object a line.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "protocol/json.h"

namespace satin::rpc {

inline constexpr std::size_t kMaxRequestBytes = std::size_t{64} * 1024;
inline constexpr int kMaxDepth = 32;
inline constexpr std::size_t kMaxClients = 64;

enum class Code {
  kParseError = -32700,
  kInvalidRequest = -32600,
  kMethodNotFound = -32601,
  kInvalidParams = -32602,
  kFailed = -32000,
  kOverLimit = -32001,
};

class Error : public std::runtime_error {
 public:
  Error(Code code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] Code code() const { return code_; }

 private:
  Code code_;
};

/// `params` is always an object. A std::invalid_argument becomes kInvalidParams, and any other
/// exception but an Error becomes kFailed.
using Handler = std::function<Json(const std::string& method, const Json& params)>;

/// The line that answers `line`. A notification or a blank line gets none.
std::optional<std::string> respond(std::string_view line, const Handler& handler);

std::string request_line(int id, std::string_view method, const Json& params);
std::string notification_line(std::string_view method, const Json& params);
std::string error_line(const Json& id, const Error& error);

}  // namespace satin::rpc
