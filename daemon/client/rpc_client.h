#pragma once

#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "protocol/rpc.h"

namespace satin {

/// A blocking connection to the daemon. Everything throws std::runtime_error with a line for the
/// user, and an error from the daemon is an rpc::Error.
class RpcClient {
 public:
  /// Connects to the first socket that has a daemon behind it.
  explicit RpcClient(const std::vector<std::filesystem::path>& sockets);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Notifications that come before the result are skipped.
  Json call(std::string_view method, const Json& params = Json::object());

  /// The next message. Without a time limit it waits for as long as the daemon runs.
  Json receive(std::optional<std::chrono::milliseconds> limit = std::nullopt);

  /// Bytes as they are. A failure shows in the next receive(), which may find the reason.
  void send(std::string_view bytes);

 private:
  boost::asio::io_context io_;
  boost::asio::local::stream_protocol::socket socket_{io_};
  std::filesystem::path path_;
  std::string inbox_;
  int last_id_ = 0;
};

}  // namespace satin
