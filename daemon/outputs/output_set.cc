#include "outputs/output_set.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "outputs/loopback_output.h"
#include "outputs/pipeline_output.h"
#include "protocol/places.h"

namespace satin {
namespace {

constexpr const char* kOwnLoopback = "loopback";
constexpr const char* kPipeWire = "pipewire";

std::vector<std::string> expand(const std::vector<std::string>& targets) {
  std::vector<std::string> expanded;
  const auto add = [&](const std::string& target) {
    if (std::ranges::count(expanded, target) == 0) expanded.push_back(target);
  };
  for (const std::string& target : targets) {
    add(target == "auto" ? kOwnLoopback : target);
    if (target == "auto" && !pipewire_folder().empty()) add(kPipeWire);
  }
  return expanded;
}

}  // namespace

void OutputSet::configure(const std::vector<std::string>& targets, const VideoFormat& format) {
  const bool is_new_format = std::exchange(format_, format) != format;
  std::list<Slot> old;  // Closed last, outside the lock.
  const std::scoped_lock lock(mutex_);
  old.swap(slots_);
  for (const std::string& target : expand(targets)) {
    const auto running = std::ranges::find(old, target, &Slot::target);
    if (running != old.end()) {
      running->may_change_format |= is_new_format;
      slots_.splice(slots_.end(), old, running);
    } else {
      slots_.push_back({target});
    }
  }
}

OutputSet::Demand OutputSet::poll(Clock::time_point now,
                                  const std::function<const GstVideoFrame&()>& placeholder) {
  Demand demand{.next_poll = now + Output::kLongestPatience};
  for (Slot& slot : slots_) {
    if (!slot.output && now >= slot.retry_at) try_open(slot, now, placeholder());
    const Output::State state = slot.output ? slot.output->poll(now) : Output::State{};
    if (state.failure) {
      fail(slot, *state.failure, now);
    } else if (slot.output && !slot.problem.empty() && now - slot.opened >= Backoff::kProvenAfter) {
      spdlog::info("output {} works again", slot.target);
      slot.problem.clear();
      slot.backoff.reset();
    }
    slot.is_watched = slot.output && state.is_watched;
    demand.is_watched |= slot.is_watched;

    const bool is_in_use = slot.output && slot.output->is_read_by_apps() &&
                           (state.is_watched || state.patience == Output::kShortestPatience);
    if (is_in_use) {
      slot.may_change_format |= state.is_watched;
    } else if (std::exchange(slot.may_change_format, false) && slot.output &&
               !slot.output->has_format(format_)) {
      close(slot);
    }
    demand.next_poll =
        std::min(demand.next_poll, slot.output ? now + state.patience : slot.retry_at);
  }
  return demand;
}

std::unique_ptr<Output> OutputSet::open(const std::string& target) {
  if (target.starts_with("gst:")) return open_pipeline(target.substr(4), format_, wake_);
  if (target == kPipeWire) {
    if (!pipewire_) pipewire_.emplace();
    return pipewire_->open_camera(format_, wake_);
  }
  if (target != kOwnLoopback) return open_loopback(io_, target, format_, wake_);
  if (const auto path = v4l2::find_own_loopback()) return open_loopback(io_, *path, format_, wake_);
  throw std::runtime_error("there is no loopback device named Satin; run satinctl doctor");
}

void OutputSet::try_open(Slot& slot, Clock::time_point now, const GstVideoFrame& placeholder) {
  try {
    std::unique_ptr<Output> output = open(slot.target);
    output->wipe(placeholder);
    if (slot.problem.empty()) spdlog::info("output {}: {}", slot.target, output->describe());
    slot.opened = now;
    const std::scoped_lock lock(mutex_);
    slot.output = std::move(output);
  } catch (const std::runtime_error& error) {
    fail(slot, error.what(), now);
  }
}

void OutputSet::fail(Slot& slot, const std::string& problem, Clock::time_point now) {
  if (std::exchange(slot.problem, problem) != problem)
    spdlog::warn("output {}: {}", slot.target, problem);
  slot.retry_at = now + slot.backoff.next();
  close(slot);
}

void OutputSet::close(Slot& slot) {
  std::unique_ptr<Output> output;  // Closed last, outside the lock.
  const std::scoped_lock lock(mutex_);
  output.swap(slot.output);
}

int OutputSet::next_ticket() {
  const std::scoped_lock lock(mutex_);
  is_live_ = false;
  return ++ticket_;
}

bool OutputSet::write_live(int ticket, const GstVideoFrame& frame) {
  const std::scoped_lock lock(mutex_);
  if (ticket != ticket_) return false;
  is_live_ = true;
  needs_wipe_ = true;
  write(frame);
  return true;
}

void OutputSet::write_placeholder(const GstVideoFrame& frame) {
  const std::scoped_lock lock(mutex_);
  if (is_live_) return;
  needs_wipe_ = true;  // Its reason may be out of date by the next call.
  write(frame);
}

void OutputSet::write(const GstVideoFrame& frame) {
  for (const Slot& slot : slots_) {
    if (slot.output) slot.output->write(frame);
  }
}

void OutputSet::wipe(const GstVideoFrame& placeholder) {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(needs_wipe_, false)) return;
  for (const Slot& slot : slots_) {
    if (slot.output) slot.output->wipe(placeholder);
  }
}

Json OutputSet::status() const {
  Json list = Json::array();
  for (const Slot& slot : slots_) {
    list.push_back({{"target", slot.target},
                    {"up", slot.output != nullptr},
                    {"watched", slot.is_watched},
                    {"detail", slot.output ? slot.output->describe() : slot.problem}});
  }
  return list;
}

}  // namespace satin
