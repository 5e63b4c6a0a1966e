#include "support/daemon.h"

#include <glib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>

namespace satin::test {
namespace {

Arguments with_program(const std::string& program, Arguments arguments) {
  arguments.insert(arguments.begin(), SATIN_PROGRAMS "/" + program);
  return arguments;
}

}  // namespace

bool eventually(const std::function<bool()>& condition) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 60s;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(10ms);
  }
  return true;
}

Process::Process(const ScratchFolder& home, const std::string& log, const Arguments& command) {
  const std::string folder = home / ".";
  g_auto(GStrv) environment = g_get_environ();
  for (const char* name :
       {"XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "PIPEWIRE_RUNTIME_DIR"}) {
    environment = g_environ_setenv(environment, name, folder.c_str(), TRUE);
  }
  environment = g_environ_setenv(environment, "CUDA_VISIBLE_DEVICES", "", TRUE);
  environment = g_environ_unsetenv(environment, "STATE_DIRECTORY");

  std::vector<const char*> words;
  for (const std::string& word : command) words.push_back(word.c_str());
  words.push_back(nullptr);
  const Descriptor out(home / (log + ".out"), O_WRONLY | O_CREAT | O_TRUNC);
  const Descriptor err(home / (log + ".err"), O_WRONLY | O_CREAT | O_TRUNC);
  const auto die_with_the_test = [](gpointer) { prctl(PR_SET_PDEATHSIG, SIGKILL); };
  const auto flags = static_cast<GSpawnFlags>(G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH);
  g_autoptr(GError) error = nullptr;
  if (!g_spawn_async_with_pipes_and_fds(
          folder.c_str(), words.data(), environment, flags, die_with_the_test, nullptr, -1,
          out.get(), err.get(), nullptr, nullptr, 0, &id_, nullptr, nullptr, nullptr, &error)) {
    throw std::runtime_error(error->message);
  }
}

Process::~Process() {
  signal(SIGKILL);
  wait();
}

void Process::signal(int number) const {
  if (!status_) kill(id_, number);
}

int Process::wait() {
  if (int status = 0; !status_ && waitpid(id_, &status, 0) == id_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return status_.value_or(-1);
}

Outcome run(const ScratchFolder& home, const std::string& program, Arguments arguments) {
  const int status = Process(home, "run", with_program(program, std::move(arguments))).wait();
  return {status, home.read("run.out"), home.read("run.err")};
}

Daemon::Daemon(const ScratchFolder& home, Arguments arguments)
    : home_(home), process_(home, "satind", with_program("satind", std::move(arguments))) {
  const auto has_spoken = [this](const char* words) {
    return log().find(words) != std::string::npos;
  };
  if (!eventually([&] { return has_spoken("ready on") || has_spoken("satind: error"); }) ||
      !has_spoken("ready on")) {
    throw std::runtime_error("satind did not start: " + log());
  }
}

Json Daemon::call(std::string_view method, const Json& params) const {
  return RpcClient({socket()}).call(method, params);
}

bool Daemon::streams(int frames) const {
  const int goal = status()["frames_out"].get<int>() + frames;
  return eventually([&] {
    const Json now = status();
    return now["frames_out"] >= goal && now["state"] == "streaming";
  });
}

int Daemon::stop() {
  process_.signal(SIGTERM);
  return process_.wait();
}

}  // namespace satin::test
