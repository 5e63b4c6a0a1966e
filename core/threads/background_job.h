#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace satin {

/// One piece of work that its owner runs again and again on a thread of its own. The data that the
/// work touches belongs to the job from start() until collect(), and to the owner otherwise.
class BackgroundJob {
 public:
  /// The token asks the work to give up, when the job is being destroyed.
  using Work = std::function<void(const std::stop_token&)>;

  BackgroundJob(const char* thread_name, Work work);

  /// The previous run must have been collected. Allocates nothing.
  void start();

  /// Whether collect() would return at once.
  [[nodiscard]] bool is_done() const;

  /// Waits for the run to end, and rethrows what it threw.
  void collect();

 private:
  void serve(const std::stop_token& stop);

  Work work_;
  mutable std::mutex mutex_;  // Guards running_.
  std::condition_variable_any changed_;
  bool running_ = false;
  std::exception_ptr failure_;
  std::jthread thread_;  // Last, so that it is joined first.
};

}  // namespace satin
