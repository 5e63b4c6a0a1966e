#include "service/service.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>
#include <systemd/sd-daemon.h>

#include <boost/asio/post.hpp>

namespace satin {
namespace {

using namespace std::chrono_literals;
using State = Lifecycle::State;

// How long the main thread sleeps while the camera is wanted. Frames never wait for it.
constexpr auto kStreamingSleep = 200ms;
constexpr auto kStartingSleep = 40ms;

constexpr auto kStatusInterval = 1s;
constexpr auto kWatchdogInterval = 2s;

}  // namespace

Service::Service(boost::asio::io_context& io, SettingsStore& settings, ControlServer& control)
    : io_(io),
      settings_(settings),
      control_(control),
      timer_(io),
      outputs_(io, [this] { wake(); }),
      feed_(io, outputs_, [this] { wake(); }) {
  for (const std::string& note : settings_.hidden_edits()) spdlog::warn("{}", note);
  apply_settings();
  update();
}

Service::~Service() {
  // A reader that outlives the daemon would otherwise freeze on the last frame of the call.
  outputs_.next_ticket();
  outputs_.wipe(starting_picture_.get(format_, std::nullopt));
}

Values Service::apply_settings() {
  Values changed = settings_.values();
  const Values old = std::exchange(applied_, changed);
  std::erase_if(changed, [&](const auto& entry) {
    return !old.empty() && old.at(entry.first) == entry.second;
  });
  if (changed.empty()) return changed;

  format_ = format_in(applied_);
  outputs_.configure(applied_.at("output.targets"), format_);
  feed_.configure(applied_);
  control_.notify("changed", changed);
  wake();
  return changed;
}

void Service::reload() {
  try {
    settings_.reload();
    reload_problem_.clear();
    spdlog::info("reloaded the configuration; {} changed", Json(apply_settings()).dump());
    for (const std::string& note : settings_.hidden_edits()) spdlog::warn("{}", note);
  } catch (const ConfigError& error) {
    reload_problem_ = fmt::format("not reloaded: {}", error.what());
    spdlog::error("{}", reload_problem_);
  }
}

bool Service::retrain() const {
  feed_.retrain();
  return feed_.lifecycle().state() == State::kStreaming;
}

Json Service::status() const {
  Json status = feed_.status(Clock::now());
  status["version"] = SATIN_VERSION;
  status["watched"] = is_watched_;
  status["outputs"] = outputs_.status();
  status["effects_enabled"] = applied_.at("effects.enabled");
  if (!reload_problem_.empty()) status["warnings"].push_back(reload_problem_);
  return status;
}

void Service::wake() {
  if (is_waking_.exchange(true)) return;
  post(io_, [this] {
    is_waking_ = false;
    update();
  });
}

void Service::update() {
  const auto starting_picture = [this]() -> const GstVideoFrame& {
    return starting_picture_.get(format_, std::nullopt);
  };
  const OutputSet::Demand demand = outputs_.poll(Clock::now(), starting_picture);
  const Clock::time_point now = Clock::now();
  is_watched_ = demand.is_watched;
  feed_.advance(now, is_watched_ || applied_.at("camera.always-on") == true);

  const State state = feed_.lifecycle().state();
  Clock::time_point next = demand.next_poll;
  if (state == State::kIdle) {
    outputs_.wipe(starting_picture());
  } else if (state == State::kStreaming) {
    next = std::min(next, now + kStreamingSleep);
  } else {
    show_placeholder(now);
    next = std::min({next, next_placeholder_, now + kStartingSleep});
  }
  publish_status(now);
  pet_watchdog(now);

  timer_.expires_at(next);
  timer_.async_wait([this](boost::system::error_code aborted) {
    if (!aborted) update();
  });
}

void Service::show_placeholder(Clock::time_point now) {
  if (now < next_placeholder_) return;
  const Clock::duration period = Clock::duration(1s) / format_.fps;
  next_placeholder_ = (now - next_placeholder_ < period ? next_placeholder_ : now) + period;
  const std::optional<Fault>& fault = feed_.lifecycle().fault();
  outputs_.write_placeholder(fault ? fault_picture_.get(format_, fault->kind())
                                   : starting_picture_.get(format_, std::nullopt));
}

void Service::publish_status(Clock::time_point now) {
  const Lifecycle& lifecycle = feed_.lifecycle();
  const std::string headline = lifecycle.fault() && lifecycle.state() != State::kIdle
                                   ? lifecycle.fault()->what()
                                   : name_of(lifecycle.state());
  const bool has_changed = std::exchange(headline_, headline) != headline;
  if (has_changed) sd_notifyf(0, "STATUS=%s", headline.c_str());
  if (control_.has_subscribers() && (has_changed || now >= next_status_)) {
    next_status_ = now + kStatusInterval;
    control_.notify("status", status());
  }
}

// Getting here shows that the outputs take frames, and that a camera which gave none was dealt
// with.
void Service::pet_watchdog(Clock::time_point now) {
  if (now < next_watchdog_ || !feed_.is_responsive(now)) return;
  next_watchdog_ = now + kWatchdogInterval;
  sd_notify(0, "WATCHDOG=1");
}

}  // namespace satin
