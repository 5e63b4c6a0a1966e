#include "service/lifecycle.h"

#include <array>

namespace satin {
namespace {

using namespace std::chrono_literals;
using enum Lifecycle::State;

constexpr auto kFirstFrameTimeout = 8s;
constexpr auto kStallTimeout = 2s;
// Apps close the camera and open it again as a call begins.
constexpr auto kLinger = 1s;

}  // namespace

Lifecycle::Action Lifecycle::advance(Clock::time_point now, bool is_wanted, std::uint64_t frames) {
  const bool has_new_frames = std::exchange(frames_, frames) != frames;
  if (is_wanted) last_wanted_ = now;
  if (state_ == kIdle) return is_wanted ? open(now) : Action::kNone;

  if (now - last_wanted_ >= kLinger) {
    const bool was_open = is_open();
    state_ = kIdle;
    backoff_.reset();
    return was_open ? Action::kClose : Action::kNone;
  }
  if (state_ == kWaiting) return is_wanted && now >= deadline_ ? open(now) : Action::kNone;

  if (has_new_frames) {
    state_ = kStreaming;
    fault_.reset();
    deadline_ = now + kStallTimeout;
    if (now - opened_ >= Backoff::kProvenAfter) backoff_.reset();
  }
  if (now < deadline_) return Action::kNone;
  return fail(now,
              {Fault::Kind::kStalled, state_ == kStarting ? "the source gave no first frame"
                                                          : "the source stopped giving frames"});
}

Lifecycle::Action Lifecycle::fail(Clock::time_point now, const Fault& fault) {
  if (!is_open()) return Action::kNone;
  state_ = kWaiting;
  fault_ = fault;
  deadline_ = now + backoff_.next();
  return Action::kClose;
}

Lifecycle::Action Lifecycle::restart(Clock::time_point now) {
  fault_.reset();
  backoff_.reset();
  return state_ == kIdle ? Action::kNone : open(now);
}

Lifecycle::Action Lifecycle::open(Clock::time_point now) {
  if (state_ == kIdle) fault_.reset();
  state_ = kStarting;
  opened_ = now;
  deadline_ = now + kFirstFrameTimeout;
  return Action::kOpen;
}

const char* name_of(Lifecycle::State state) {
  constexpr std::array kNames{"idle", "starting", "streaming", "waiting"};
  return kNames.at(static_cast<std::size_t>(state));
}

}  // namespace satin
