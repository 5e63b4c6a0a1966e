#include "service/feed.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <boost/asio/post.hpp>

#include <algorithm>
#include <cmath>

namespace satin {
namespace {

using State = Lifecycle::State;

constexpr std::chrono::seconds kSlowestDriver{20};

double rounded(double value) {
  return std::round(value * 100) / 100;
}

}  // namespace

VideoFormat format_in(const Values& settings) {
  return {settings.at("output.width").get<int>() / 2 * 2, settings.at("output.height"),
          settings.at("output.fps")};
}

template <typename Work>
void Feed::run_slowly(Work work) {
  post(slow_thread_, [this, work = std::move(work)] {
    slow_work_began_ = Clock::now();
    work();
    slow_work_began_ = Clock::time_point::max();
  });
}

template <typename Work>
void Feed::post_back(int ticket, Work work) {
  post(io_, [this, ticket, work = std::move(work)] {
    if (ticket != ticket_) return;
    work();
    wake_();
  });
}

Feed::Feed(boost::asio::io_context& io, OutputSet& outputs, Wake wake)
    : io_(io), outputs_(outputs), wake_(std::move(wake)) {}

Feed::~Feed() {
  perform(Lifecycle::Action::kClose);
  slow_thread_.join();
}

void Feed::configure(const Values& settings) {
  const Values old = std::exchange(settings_, settings);
  const auto has_changed = [&](const std::string& key) {
    return old.empty() || old.at(key) != settings.at(key);
  };
  std::erase_if(backend_failures_, [&](const auto& failure) { return has_changed(failure.first); });
  configure_effects();

  if (has_changed("camera.source") || format_in(old) != format_in(settings)) {
    source_status_ = {{"name", settings.at("camera.source")}};
    logged_faults_.clear();
    perform(lifecycle_.restart(Clock::now()));
  } else if (std::ranges::any_of(all_keys(), [&](const Key& key) {
               return key.name.starts_with("camera.") && has_changed(key.name);
             })) {
    apply_controls();
  }
}

void Feed::configure_effects() {
  Values settings = settings_;
  for (const auto& failure : backend_failures_) settings[failure.first] = "cpu";
  effects_.configure(settings);
}

void Feed::advance(Clock::time_point now, bool is_wanted) {
  const State before = lifecycle_.state();
  perform(lifecycle_.advance(now, is_wanted, meter_.written()));
  const State after = lifecycle_.state();
  // Some cameras reset their controls as they begin to stream.
  if (before != after && after == State::kStreaming) apply_controls();
  if (before != after && after == State::kIdle) run_slowly([this] { finder_.end_call(); });
  log_changes(now);
}

void Feed::look_for_camera() {
  if (!lifecycle_.fault()) return;
  run_slowly([this] { finder_.end_call(); });
  perform(lifecycle_.restart(Clock::now()));
}

void Feed::perform(Lifecycle::Action action) {
  if (action == Lifecycle::Action::kNone) return;
  ticket_ = outputs_.next_ticket();
  lifecycle_.ignore_frames_up_to(meter_.written());
  run_slowly([this] { capture_.reset(); });
  if (action == Lifecycle::Action::kOpen) {
    run_slowly(
        [this, ticket = ticket_.load(), settings = settings_] { start_capture(ticket, settings); });
  }
}

void Feed::start_capture(int ticket, const Values& settings) {
  if (ticket != ticket_) return;
  const auto report = [this, ticket](const Fault& fault, const std::string& effect) {
    post_back(ticket, [=, this] { fail(fault, effect); });
  };
  try {
    const SourceFinder::Found found = finder_.find(
        settings.at("camera.source"), format_in(settings), settings.at("output.targets"));
    post_back(ticket, [this, status = found.status] { source_status_ = status; });
    finder_.apply_controls(settings);

    frames_before_loop_ = meter_.written();
    const auto loop = [=, this] {
      if (ticket != ticket_) return;
      if (meter_.written() < std::exchange(frames_before_loop_, meter_.written()) + 2) {
        return report({Fault::Kind::kFailed, "the file is not a video: it has at most one frame"},
                      "");
      }
      if (!capture_->rewind()) start_capture(ticket, settings);
    };
    const bool is_file = std::holds_alternative<FileInput>(found.input);
    capture_.emplace(
        found.input, format_in(settings), effects_, meter_,
        Capture::Listener{
            .frame = [this, ticket](
                         const GstVideoFrame& frame) { return outputs_.write_live(ticket, frame); },
            .failed = report,
            .ended =
                [=, this] {
                  if (is_file) return run_slowly(loop);
                  report({Fault::Kind::kStalled, "the source has ended"}, "");
                }});
  } catch (const Fault& fault) {
    report(fault, "");
  } catch (const std::exception& error) {
    report({Fault::Kind::kFailed, error.what()}, "");
  }
}

void Feed::fail(const Fault& fault, const std::string& effect) {
  // A call is worth more than the choice of back end.
  const auto backend = settings_.find(effect + ".backend");
  if (backend != settings_.end() && backend->second == "cuda" &&
      backend_failures_.emplace(backend->first, fault.what()).second) {
    spdlog::warn("using the CPU instead: {}", fault.what());
    configure_effects();
    perform(lifecycle_.restart(Clock::now()));
    return;
  }
  perform(lifecycle_.fail(Clock::now(), fault));
}

// A camera takes tens of milliseconds over a control, so changes wait for it as one.
void Feed::apply_controls() {
  are_controls_stale_ = true;
  if (lifecycle_.state() == State::kIdle) control_problems_.clear();
  if (is_applying_controls_ || lifecycle_.state() != State::kStreaming) return;
  is_applying_controls_ = true;
  are_controls_stale_ = false;
  run_slowly([this, settings = settings_] {
    post(io_, [this, problems = finder_.apply_controls(settings)] {
      for (const std::string& problem : problems) {
        if (std::ranges::count(control_problems_, problem) == 0) spdlog::warn("{}", problem);
      }
      control_problems_ = problems;
      is_applying_controls_ = false;
      if (are_controls_stale_) apply_controls();
    });
  });
}

// A fault that comes back with every attempt is logged once, and so is the recovery.
void Feed::log_changes(Clock::time_point now) {
  const State state = lifecycle_.state();
  const bool has_changed = std::exchange(logged_state_, state) != state;
  if (const auto& fault = lifecycle_.fault(); fault && state != State::kIdle) {
    last_fault_ = now;
    if (logged_faults_.insert(fault->what()).second) spdlog::warn("no picture: {}", fault->what());
  } else if (state == State::kStreaming) {
    const bool has_recovered =
        !logged_faults_.empty() && now - last_fault_ >= Backoff::kProvenAfter;
    if (has_recovered || (has_changed && logged_faults_.empty())) {
      spdlog::info("streaming from {} {}", source_status_.value("name", ""),
                   source_status_.value("mode", ""));
      logged_faults_.clear();
    }
  } else if (has_changed && state == State::kIdle && logged_faults_.empty()) {
    spdlog::info("nobody is watching; the camera is closed");
  }
}

bool Feed::is_responsive(Clock::time_point now) const {
  return slow_work_began_.load() > now - kSlowestDriver;
}

Json Feed::status(Clock::time_point now) const {
  const FrameMeter::Reading frames = meter_.read(now);
  const bool is_streaming = lifecycle_.state() == State::kStreaming;
  Json warnings = control_problems_;
  for (const auto& [key, reason] : backend_failures_)
    warnings.push_back(fmt::format("using the CPU instead: {}", reason));
  return {{"state", name_of(lifecycle_.state())},
          {"problem", lifecycle_.fault() ? Json(lifecycle_.fault()->what()) : Json()},
          {"warnings", warnings},
          {"source", source_status_},
          {"frames_out", frames.written},
          {"frames_dropped", frames.late},
          {"frames_corrupt", frames.corrupt},
          {"fps", is_streaming ? rounded(frames.fps) : 0},
          {"ms_per_frame", rounded(frames.mean_ms)},
          {"ms_per_frame_p99", rounded(frames.p99_ms)},
          {"effects", effects_.stats()}};
}

}  // namespace satin
