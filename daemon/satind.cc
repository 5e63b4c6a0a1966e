#include <utility>

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <sysexits.h>
#include <systemd/sd-daemon.h>

#include <CLI/CLI.hpp>
#include <boost/asio/signal_set.hpp>

#include <csignal>

#include "service/methods.h"

namespace satin {
namespace {

// A driver or a sink that hangs must not keep the daemon from stopping.
constexpr unsigned kSecondsToStop = 5;

struct Options {
  ConfigFiles files = default_config_files();
  std::filesystem::path socket = default_sockets().front();
  std::string socket_group;
  std::string source;
  std::vector<std::string> outputs;
};

void add_options(CLI::App& app, Options& options) {
  app.set_version_flag("--version", "satind " SATIN_VERSION);
  app.add_option("--config", options.files.user, "Read this file in place of the user's satin.toml")
      ->check(CLI::ExistingFile);
  app.add_option("--socket", options.socket, "The control socket")->capture_default_str();
  app.add_option("--socket-group", options.socket_group, "Let this group use the socket too");
  app.add_option("--source", options.source, find_key("camera.source").help);
  app.add_option("--output", options.outputs, find_key("output.targets").help)
      ->allow_extra_args(false);
}

Values command_line_values(const Options& options) {
  Values values;
  const auto add = [&](const char* key, const Json& value) {
    values[key] = find_key(key).parse(value);
  };
  if (!options.source.empty()) add("camera.source", options.source);
  if (!options.outputs.empty()) add("output.targets", options.outputs);
  return values;
}

void give_up_stopping(int /*signal*/) {
  constexpr std::string_view kMessage = "satind: error: the source or an output would not stop\n";
  std::ignore = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(1);
}

void handle_signals(boost::asio::signal_set& signals, boost::asio::io_context& io,
                    Service& service) {
  signals.async_wait([&](boost::system::error_code /*aborted*/, int signal) {
    if (signal != SIGHUP) return io.stop();
    service.reload();
    handle_signals(signals, io, service);
  });
}

void run(const Options& options) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  boost::asio::io_context io;
  boost::asio::signal_set signals(io, SIGINT, SIGTERM, SIGHUP);
  SettingsStore settings(options.files, command_line_values(options));
  ControlServer control(io, options.socket, options.socket_group);
  start_gstreamer();

  Service service(io, settings, control);
  control.serve(make_handler(service, settings));
  handle_signals(signals, io, service);
  spdlog::info("ready on {}", options.socket.string());
  sd_notify(0, "READY=1");
  io.run();

  sd_notify(0, "STOPPING=1");
  static_cast<void>(std::signal(SIGALRM, give_up_stopping));
  alarm(kSecondsToStop);
}

}  // namespace
}  // namespace satin

int main(int argc, char** argv) try {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("satind"));
  spdlog::set_pattern("satind: %l: %v");
  CLI::App app("Runs Satin's effects between a webcam and a virtual camera", "satind");
  satin::Options options;
  satin::add_options(app, options);
  CLI11_PARSE(app, argc, argv);
  options.files.is_user_file_required = app.count("--config") > 0;
  satin::run(options);
  return 0;
} catch (const satin::ConfigError& error) {
  spdlog::error("{}", error.what());
  return EX_CONFIG;
} catch (const std::exception& error) {
  spdlog::error("{}", error.what());
  return 1;
}
