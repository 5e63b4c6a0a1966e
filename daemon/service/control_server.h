#pragma once

#include <utility>

#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/steady_timer.hpp>

#include <filesystem>
#include <list>
#include <memory>
#include <string>

#include "protocol/descriptor.h"
#include "protocol/rpc.h"

namespace satin {

class Connection;

/// Serves JSON-RPC on a Unix socket. A client that has called `watch` also gets notifications.
class ControlServer {
 public:
  /// The socket is for its owner and, if one is named, a group. Throws std::runtime_error if
  /// another daemon has it.
  ControlServer(boost::asio::io_context& io, std::filesystem::path path, const std::string& group);
  ControlServer(const ControlServer&) = delete;
  ControlServer& operator=(const ControlServer&) = delete;
  ~ControlServer();

  void serve(rpc::Handler handler);

  [[nodiscard]] bool has_subscribers() const;
  void notify(std::string_view method, const Json& params);

 private:
  void accept();
  void admit(boost::asio::local::stream_protocol::socket socket);

  std::filesystem::path path_;
  Descriptor lock_;
  boost::asio::local::stream_protocol::acceptor acceptor_;
  boost::asio::steady_timer pause_;
  rpc::Handler handler_;
  std::list<std::shared_ptr<Connection>> connections_;
};

}  // namespace satin
