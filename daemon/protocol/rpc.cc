#include "protocol/rpc.h"

namespace satin::rpc {
namespace {

std::string to_line(Json message) {
  message["jsonrpc"] = "2.0";
  return to_text(message) + '\n';
}

Json parse(std::string_view line) {
  const auto limit_depth = [](int depth, Json::parse_event_t event, const Json& /*value*/) {
    const bool opens =
        event == Json::parse_event_t::object_start || event == Json::parse_event_t::array_start;
    if (opens && depth >= kMaxDepth) {
      throw Error(Code::kOverLimit,
                  "a request may be at most " + std::to_string(kMaxDepth) + " levels deep");
    }
    return true;
  };
  try {
    return Json::parse(line, limit_depth);
  } catch (const Json::parse_error& error) {
    throw Error(Code::kParseError, "not valid JSON, at byte " + std::to_string(error.byte));
  } catch (const Json::out_of_range&) {
    throw Error(Code::kParseError, "a number is too large");
  }
}

Json id_of(const Json& request) {
  if (!request.is_object()) throw Error(Code::kInvalidRequest, "send one request object a line");
  Json id = request.value("id", Json());
  if (!id.is_null() && !id.is_string() && !id.is_number()) {
    throw Error(Code::kInvalidRequest, "\"id\" must be a string or a number");
  }
  return id;
}

void check_envelope(const Json& request) {
  if (request.value("jsonrpc", Json()) != "2.0") {
    throw Error(Code::kInvalidRequest, R"("jsonrpc" must be "2.0")");
  }
  if (!request.value("method", Json()).is_string()) {
    throw Error(Code::kInvalidRequest, "\"method\" must be a string");
  }
}

Json call(const Json& request, const Handler& handler) {
  const Json params = request.value("params", Json());
  if (!params.is_object() && !params.empty()) {
    throw Error(Code::kInvalidParams, "\"params\" must be an object");
  }
  try {
    return handler(request["method"], params.is_object() ? params : Json::object());
  } catch (const Error&) {
    throw;
  } catch (const std::invalid_argument& error) {
    throw Error(Code::kInvalidParams, error.what());
  } catch (const std::exception& error) {
    throw Error(Code::kFailed, error.what());
  }
}

}  // namespace

std::optional<std::string> respond(std::string_view line, const Handler& handler) {
  if (line.find_first_not_of(" \t\r\n") == std::string_view::npos) return std::nullopt;
  Json id;
  bool wants_reply = true;
  std::string reply;
  try {
    const Json request = parse(line);
    id = id_of(request);
    check_envelope(request);
    wants_reply = request.contains("id");
    Json result = call(request, handler);
    reply = to_line({{"id", id}, {"result", std::move(result)}});
  } catch (const Error& error) {
    reply = error_line(id, error);
  }
  return wants_reply ? std::optional(reply) : std::nullopt;
}

std::string request_line(int id, std::string_view method, const Json& params) {
  return to_line({{"id", id}, {"method", method}, {"params", params}});
}

std::string notification_line(std::string_view method, const Json& params) {
  return to_line({{"method", method}, {"params", params}});
}

std::string error_line(const Json& id, const Error& error) {
  return to_line({{"id", id}, {"error", {{"code", error.code()}, {"message", error.what()}}}});
}

}  // namespace satin::rpc
