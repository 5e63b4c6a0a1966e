#pragma once

#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/thread_pool.hpp>

#include <atomic>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "outputs/output_set.h"
#include "service/lifecycle.h"
#include "service/source_finder.h"
#include "video/capture.h"

namespace satin {

VideoFormat format_in(const Values& settings);

/// Carries out the Lifecycle: runs the source and the effects into the outputs while they are
/// wanted. It lives on the main thread. Whatever may block runs on a second, in order, and posts
/// back.
class Feed {
 public:
  Feed(boost::asio::io_context& io, OutputSet& outputs, Wake wake);
  Feed(const Feed&) = delete;
  Feed& operator=(const Feed&) = delete;
  ~Feed();

  /// Reopens the source only if it, or the format, has changed.
  void configure(const Values& settings);

  void advance(Clock::time_point now, bool is_wanted);

  /// If the camera is lost, lets `auto` choose afresh.
  void look_for_camera();

  void retrain() const { effects_.retrain(); }

  [[nodiscard]] const Lifecycle& lifecycle() const { return lifecycle_; }

  /// False if a driver has held the second thread for far too long.
  [[nodiscard]] bool is_responsive(Clock::time_point now) const;

  /// The fields of the daemon's status that concern the source and the effects.
  [[nodiscard]] Json status(Clock::time_point now) const;

 private:
  void perform(Lifecycle::Action action);
  void start_capture(int ticket, const Values& settings);
  void fail(const Fault& fault, const std::string& effect);
  void configure_effects();
  void apply_controls();
  void log_changes(Clock::time_point now);

  template <typename Work>
  void run_slowly(Work work);
  /// Back on the main thread, unless the camera has been closed or reopened meanwhile.
  template <typename Work>
  void post_back(int ticket, Work work);

  boost::asio::io_context& io_;
  OutputSet& outputs_;
  Wake wake_;
  EffectChain effects_;
  FrameMeter meter_;

  Values settings_;
  Lifecycle lifecycle_;
  Json source_status_;
  std::vector<std::string> control_problems_;
  bool is_applying_controls_ = false;
  bool are_controls_stale_ = false;
  std::map<std::string, std::string> backend_failures_;  // By key.
  std::set<std::string> logged_faults_;
  Clock::time_point last_fault_;
  Lifecycle::State logged_state_ = Lifecycle::State::kIdle;

  std::atomic<int> ticket_ = 0;  // Of the current run. Only the main thread changes it.
  std::atomic<Clock::time_point> slow_work_began_ = Clock::time_point::max();

  // The second thread's.
  SourceFinder finder_;
  std::optional<Capture> capture_;
  std::uint64_t frames_before_loop_ = 0;
  boost::asio::thread_pool slow_thread_{1};
};

}  // namespace satin
