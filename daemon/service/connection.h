#pragma once

#include <utility>

#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/steady_timer.hpp>

#include <memory>
#include <string>

#include "protocol/rpc.h"

namespace satin {

/// One client. It gets one request answered at a time, at a limited rate, and is dropped if it
/// falls silent or stops reading.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  using Socket = boost::asio::local::stream_protocol::socket;

  Connection(Socket socket, const rpc::Handler& handler);

  /// Reads and answers requests until the connection ends.
  void read();

  /// Sends an error and hangs up.
  void refuse(const rpc::Error& error);

  void send(const std::string& line);

  [[nodiscard]] bool is_open() const { return socket_.is_open(); }
  [[nodiscard]] bool is_subscribed() const { return is_subscribed_ && is_open(); }

 private:
  using Clock = std::chrono::steady_clock;

  void receive(boost::system::error_code error, std::size_t length);
  void answer(std::string_view line);
  void write();
  void continue_when_written();
  void set_deadline(Clock::duration allowed);
  void close();

  Socket socket_;
  const rpc::Handler& handler_;
  boost::asio::steady_timer deadline_;
  boost::asio::steady_timer pace_;
  Clock::time_point next_turn_;
  std::string inbox_;
  std::string sending_;
  std::string outbox_;
  bool has_spoken_ = false;
  bool is_subscribed_ = false;
  bool is_between_requests_ = false;
  bool has_ended_ = false;  // The client will send no more.
};

}  // namespace satin
