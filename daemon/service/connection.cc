#include "service/connection.h"

#include <boost/asio/read_until.hpp>
#include <boost/asio/write.hpp>

namespace satin {
namespace {

using namespace std::chrono_literals;
using boost::system::error_code;

constexpr auto kTimeToSpeak = 10s;
constexpr auto kTimeBetweenRequests = 5min;
constexpr auto kTimeToRead = 10s;
constexpr std::size_t kMaxUnsentBytes = std::size_t{256} * 1024;

// Each client may make 1,250 requests a second, and 80 in a burst.
constexpr auto kTurn = 800us;
constexpr auto kBurst = 64ms;

}  // namespace

Connection::Connection(Socket socket, const rpc::Handler& handler)
    : socket_(std::move(socket)),
      handler_(handler),
      deadline_(socket_.get_executor()),
      pace_(socket_.get_executor()) {}

void Connection::read() {
  if (is_subscribed_) {
    deadline_.cancel();
  } else {
    set_deadline(has_spoken_ ? kTimeBetweenRequests : Clock::duration(kTimeToSpeak));
  }
  async_read_until(socket_, boost::asio::dynamic_buffer(inbox_, rpc::kMaxRequestBytes + 1), '\n',
                   [self = shared_from_this()](error_code error, std::size_t length) {
                     self->receive(error, length);
                   });
}

void Connection::receive(error_code error, std::size_t length) {
  if (error == boost::asio::error::not_found) {
    return refuse({rpc::Code::kOverLimit, "a request may be at most 64 KiB long"});
  }
  has_ended_ = error == boost::asio::error::eof;
  if ((error && !has_ended_) || !is_open()) return close();
  if (has_ended_) length = inbox_.size();  // The last line needs no newline.

  answer(std::string_view(inbox_).substr(0, length));
  inbox_.erase(0, length);
  is_between_requests_ = true;
  set_deadline(kTimeToRead);
  continue_when_written();
}

void Connection::answer(std::string_view line) {
  const auto reply = rpc::respond(line, [this](const std::string& method, const Json& params) {
    Json result = handler_(method, params);
    has_spoken_ = true;
    is_subscribed_ |= method == "watch";
    return result;
  });
  if (reply) send(*reply);
}

void Connection::continue_when_written() {
  if (!sending_.empty() || !is_open() || !std::exchange(is_between_requests_, false)) return;
  if (has_ended_) return close();
  next_turn_ = std::max(next_turn_ + kTurn, Clock::now() - kBurst);
  pace_.expires_at(next_turn_);
  pace_.async_wait([self = shared_from_this()](error_code /*aborted*/) {
    if (self->is_open()) self->read();
  });
}

void Connection::refuse(const rpc::Error& error) {
  error_code gone;
  socket_.non_blocking(true, gone);
  socket_.write_some(boost::asio::buffer(rpc::error_line(nullptr, error)), gone);
  close();
}

void Connection::send(const std::string& line) {
  if (outbox_.size() > kMaxUnsentBytes) return close();
  outbox_ += line;
  if (sending_.empty()) write();
}

void Connection::write() {
  sending_ = std::exchange(outbox_, {});
  if (sending_.empty()) return continue_when_written();
  async_write(socket_, boost::asio::buffer(sending_),
              [self = shared_from_this()](error_code error, std::size_t /*sent*/) {
                error ? self->close() : self->write();
              });
}

void Connection::set_deadline(Clock::duration allowed) {
  deadline_.expires_after(allowed);
  deadline_.async_wait([self = shared_from_this()](error_code aborted) {
    if (!aborted)
      self->refuse({rpc::Code::kOverLimit, "dropped for being silent or slow for too long"});
  });
}

void Connection::close() {
  error_code ignored;
  socket_.close(ignored);
  deadline_.cancel();
}

}  // namespace satin
