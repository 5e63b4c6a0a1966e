#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstdio>

#include "client/doctor.h"
#include "client/reports.h"
#include "client/rpc_client.h"
#include "protocol/places.h"

namespace satin {
namespace {

using Report = std::function<std::string(const Json&)>;

/// The command line, and what each subcommand does with it.
class Commands {
 public:
  explicit Commands(CLI::App& app) : app_(app) {
    app.set_version_flag("--version", "satinctl " SATIN_VERSION);
    app.add_option("--socket", socket_,
                   "The daemon's socket; by default the user's, then the system's");
    app.add_flag("--json", wants_json_, "Print JSON");
    app.fallthrough();

    add("status", "Show what the daemon is doing", [this] { call("status", {}, report_status); });
    CLI::App* get = add("get", "Show one setting, or all", [this] { show_settings(); });
    get->add_option("KEY", word_, "Such as sigma-r or camera.exposure");
    get->add_flag("--origin", wants_origin_, "Say where each value comes from");
    add("set", "Change settings, all or none", [this] { call("set", changes(), report_values); })
        ->add_option("KEY_VALUE", pairs_, "Such as sigma-r 0.08 strength 0.5")
        ->required();
    add("reset", "Go back to the configuration files' value", [this] {
      call("reset", optional("key"), report_values);
    })->add_option("KEY", word_, "By default, all but the choice of camera");
    add("preset", "List the presets, or apply one", [this] {
      call("preset", optional("name"), word_ ? report_values : report_presets);
    })->add_option("NAME", word_, "off, subtle, natural, strong, paper, or your own");
    add("toggle", "Switch the effects off or on again",
        [this] { call("toggle", {}, report_values); });
    add("retrain", "Train on the next frame", [this] {
      call("retrain", {}, [](const Json& result) {
        return result.at("started") == true
                   ? "Training.\n"
                   : "The camera is not streaming; it trains when it starts.\n";
      });
    });
    add("save", "Keep the live changes for later starts", [this] {
      call("save", {}, [](const Json& result) {
        return fmt::format("Saved to {}\n", to_bare_text(result.at("file")));
      });
    });
    add("watch", "Follow the state and the settings", [this] { watch(); });
    add("camera", "List the cameras, or switch to one", [this] {
      call("camera", optional("name"), word_ ? report_values : report_cameras);
    })->add_option("NAME", word_, "auto, a device, or any part of a name");
    add("doctor", "Look for faults in the set-up", [this] { doctor(); });
    app.require_subcommand(0, 1);
  }

 private:
  CLI::App* add(const char* name, const char* help, std::function<void()> action) {
    return app_.add_subcommand(name, help)->callback(std::move(action));
  }

  [[nodiscard]] std::vector<std::filesystem::path> sockets() const {
    return socket_.empty() ? default_sockets() : std::vector{socket_};
  }

  [[nodiscard]] Json optional(const char* name) const {
    return word_ ? Json::object({{name, *word_}}) : Json::object();
  }

  /// Values go as the words that they are. The daemon knows each key's type.
  [[nodiscard]] Json changes() const {
    if (pairs_.size() % 2 != 0) {
      throw std::invalid_argument(
          fmt::format("{} has no value; use: satinctl set KEY VALUE...", pairs_.back()));
    }
    Json params = Json::object();
    for (std::size_t i = 0; i < pairs_.size(); i += 2) {
      const Json number = Json::parse(pairs_[i + 1], nullptr, false);
      params[pairs_[i]] = number.is_number() ? number : Json(pairs_[i + 1]);
    }
    return params;
  }

  void print(const Json& json, const Report& report) const {
    fmt::print("{}", wants_json_ ? to_text(json) + '\n' : report(json));
    if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write the output");
  }

  void call(const char* method, const Json& params, const Report& report) const {
    print(RpcClient(sockets()).call(method, params.is_null() ? Json::object() : params), report);
  }

  void show_settings() const {
    if (wants_origin_) return call("describe", optional("key"), report_origins);
    const Report bare = [](const Json& value) { return to_bare_text(value) + '\n'; };
    call("get", optional("key"), word_ ? bare : report_values);
  }

  [[noreturn]] void watch() const {
    RpcClient client(sockets());
    Json notification = {
        {"jsonrpc", "2.0"}, {"method", "status"}, {"params", client.call("watch")}};
    for (std::string last;; notification = client.receive()) {
      print(notification, [&](const Json& news) {
        const std::string text = report_notification(news);
        return std::exchange(last, text) == text ? "" : text;
      });
    }
  }

  void doctor() const {
    const std::vector<Finding> findings = examine(sockets());
    print(to_json(findings), [&](const Json&) { return report_findings(findings); });
    const auto faults = std::ranges::count(findings, Finding::Level::kFault, &Finding::level);
    if (faults > 0)
      throw std::runtime_error(fmt::format("found {} fault{}", faults, faults == 1 ? "" : "s"));
  }

  CLI::App& app_;
  std::filesystem::path socket_;
  bool wants_json_ = false;
  bool wants_origin_ = false;
  std::optional<std::string> word_;
  std::vector<std::string> pairs_;
};

}  // namespace
}  // namespace satin

int main(int argc, char** argv) try {
  CLI::App app("Tunes and inspects the Satin camera", "satinctl");
  satin::Commands commands(app);
  app.failure_message([](const CLI::App*, const CLI::Error& error) {
    return fmt::format("satinctl: {}; see satinctl --help\n", error.what());
  });
  CLI11_PARSE(app, argc, argv);
  if (app.get_subcommands().empty())
    throw std::invalid_argument("give a command, such as status; see satinctl --help");
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "satinctl: %s\n", error.what()));
  return 1;
}
