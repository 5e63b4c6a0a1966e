#include "client/rpc_client.h"

#include <fmt/format.h>

#include <boost/asio/read_until.hpp>
#include <boost/asio/write.hpp>

#include "protocol/places.h"

namespace satin {
namespace {

constexpr std::chrono::seconds kTimeToAnswer{10};

}  // namespace

RpcClient::RpcClient(const std::vector<std::filesystem::path>& sockets) {
  for (const std::filesystem::path& path : sockets) {
    boost::system::error_code error;
    socket_.connect(path.string(), error);
    if (!error) {
      path_ = path;
      return;
    }
    if (error == boost::asio::error::access_denied) {
      throw std::runtime_error(fmt::format(
          "no permission to use {}{}", path.string(),
          path == kSystemSocket ? "; run sudo usermod -aG video \"$USER\" and log in again" : ""));
    }
    socket_.close();
  }
  throw std::runtime_error(
      fmt::format("satind is not running on {}; start it with: systemctl --user enable --now satin",
                  sockets.front().string()));
}

Json RpcClient::call(std::string_view method, const Json& params) {
  send(rpc::request_line(++last_id_, method, params));
  for (;;) {
    const Json message = receive(kTimeToAnswer);
    if (const auto error = message.find("error"); error != message.end()) {
      throw rpc::Error(error->at("code"), error->at("message"));
    }
    if (message.contains("result")) return message["result"];
  }
}

Json RpcClient::receive(std::optional<std::chrono::milliseconds> limit) {
  boost::system::error_code error = boost::asio::error::timed_out;
  std::size_t length = 0;
  async_read_until(socket_, boost::asio::dynamic_buffer(inbox_), '\n',
                   [&](boost::system::error_code outcome, std::size_t read) {
                     error = outcome;
                     length = read;
                   });
  io_.restart();
  limit ? io_.run_for(*limit) : io_.run();
  if (error == boost::asio::error::timed_out) {
    socket_.cancel();
    io_.run();
    if (error) throw std::runtime_error("satind does not answer on " + path_.string());
  }
  if (error) throw std::runtime_error("satind has closed the connection");

  Json message = Json::parse(std::string_view(inbox_).substr(0, length), nullptr, false);
  inbox_.erase(0, length);
  if (!message.is_object())
    throw std::runtime_error("whatever is on " + path_.string() + " is not satind");
  return message;
}

void RpcClient::send(std::string_view bytes) {
  boost::system::error_code seen_later;
  write(socket_, boost::asio::buffer(bytes), seen_later);
}

}  // namespace satin
