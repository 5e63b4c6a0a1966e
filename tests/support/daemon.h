// The real programs, run in a home of their own.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "client/rpc_client.h"
#include "support/scratch_folder.h"

namespace satin::test {

using Arguments = std::vector<std::string>;

/// Polls until `condition` holds. The time limit only decides when to give up.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

/// A child whose current folder, home and runtime folder are all `home`. It writes to `log`.out and
/// `log`.err there, and is killed with this.
class Process {
 public:
  Process(const ScratchFolder& home, const std::string& log, const Arguments& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t id() const { return id_; }
  void signal(int number) const;

  /// Its exit status, or 128 plus the signal that ended it.
  int wait();

 private:
  pid_t id_ = 0;
  std::optional<int> status_;
};

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// Runs `satind` or `satinctl` to its end.
Outcome run(const ScratchFolder& home, const std::string& program, Arguments arguments);

/// A running `satind` on its default socket.
class Daemon {
 public:
  /// Returns once it answers.
  Daemon(const ScratchFolder& home, Arguments arguments);

  [[nodiscard]] Process& process() { return process_; }
  [[nodiscard]] std::filesystem::path socket() const { return home_ / "satin/control.sock"; }
  [[nodiscard]] std::string log() const { return home_.read("satind.err"); }

  /// On a connection of its own.
  // NOLINTNEXTLINE(*-nodiscard): many calls are made for their effect.
  Json call(std::string_view method, const Json& params = Json::object()) const;
  [[nodiscard]] Json status() const { return call("status"); }

  /// Waits for this many more of the source's frames to go out.
  [[nodiscard]] bool streams(int frames = 5) const;

  /// Returns its exit status.
  int stop();

 private:
  const ScratchFolder& home_;
  Process process_;
};

}  // namespace satin::test
