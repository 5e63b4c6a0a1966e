#include "service/control_server.h"

#include <fmt/format.h>
#include <grp.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>

#include "service/connection.h"

namespace satin {
namespace {

namespace fs = std::filesystem;
using boost::asio::local::stream_protocol;

/// The kernel drops the lock when its holder dies, so a socket that is found under it is stale.
Descriptor lock_socket(const fs::path& path) {
  if (path.native().size() >= sizeof(sockaddr_un::sun_path)) {
    throw std::runtime_error(fmt::format("the socket's path may be at most {} bytes long",
                                         sizeof(sockaddr_un::sun_path) - 1));
  }
  if (const fs::file_status found = symlink_status(path); exists(found) && !is_socket(found)) {
    throw std::runtime_error(path.string() +
                             " exists and is not a socket; give --socket another path");
  }
  create_directories(absolute(path).parent_path());
  Descriptor lock(path.string() + ".lock", O_RDWR | O_CREAT | O_NOFOLLOW);
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    throw std::runtime_error("another satind is already running on " + path.string());
  }
  return lock;
}

void share_with(const fs::path& path, const std::string& name) {
  const group* found = getgrnam(name.c_str());  // NOLINT(concurrency-mt-unsafe): the only look-up.
  if (!found) throw std::runtime_error("there is no group " + name);
  if (chown(path.c_str(), -1, found->gr_gid) != 0)
    throw_errno("cannot give the socket to the group " + name);
  permissions(path, fs::perms{0660});
}

}  // namespace

ControlServer::ControlServer(boost::asio::io_context& io, fs::path path, const std::string& group)
    : path_(std::move(path)),
      lock_(lock_socket(path_)),
      acceptor_(io, stream_protocol()),
      pause_(io) {
  remove(path_);
  acceptor_.bind(path_.string());
  // Nobody can connect before listen(), so there is no moment at which it is open to all.
  permissions(path_, fs::perms{0600});
  if (!group.empty()) share_with(path_, group);
  acceptor_.listen();
}

ControlServer::~ControlServer() {
  std::error_code ignored;
  remove(path_, ignored);
}

void ControlServer::serve(rpc::Handler handler) {
  handler_ = std::move(handler);
  accept();
}

void ControlServer::accept() {
  acceptor_.async_accept([this](boost::system::error_code error, stream_protocol::socket socket) {
    if (error == boost::asio::error::operation_aborted) return;
    if (!error) admit(std::move(socket));
    // A flood of connections, or a lack of descriptors, must not keep a core busy.
    pause_.expires_after(std::chrono::microseconds(error ? 100'000 : 200));
    pause_.async_wait([this](boost::system::error_code aborted) {
      if (!aborted) accept();
    });
  });
}

void ControlServer::admit(stream_protocol::socket socket) {
  connections_.remove_if([](const auto& connection) { return !connection->is_open(); });
  const auto connection = std::make_shared<Connection>(std::move(socket), handler_);
  if (connections_.size() >= rpc::kMaxClients) {
    connection->refuse(
        {rpc::Code::kOverLimit, fmt::format("satind takes at most {} clients", rpc::kMaxClients)});
    return;
  }
  connections_.push_back(connection);
  connection->read();
}

bool ControlServer::has_subscribers() const {
  return std::ranges::any_of(connections_, &Connection::is_subscribed);
}

void ControlServer::notify(std::string_view method, const Json& params) {
  const std::string line = rpc::notification_line(method, params);
  for (const auto& connection : connections_) {
    if (connection->is_subscribed()) connection->send(line);
  }
}

}  // namespace satin
