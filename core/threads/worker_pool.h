#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

namespace satin {

/// A fixed team of threads, the caller's among them, that share the work of one frame.
class WorkerPool {
 public:
  explicit WorkerPool(int size);

  [[nodiscard]] int size() const { return static_cast<int>(threads_.size()) + 1; }

  /// Calls task(0) to task(size() - 1), each on its own thread, and waits for all of them.
  /// Allocates nothing. The task must not throw.
  template <typename Task>
  void run(const Task& task) {
    dispatch({&task, [](const void* erased, int i) { (*static_cast<const Task*>(erased))(i); }});
  }

 private:
  struct TaskRef {
    const void* task = nullptr;
    void (*call)(const void* task, int index) = nullptr;
  };

  void dispatch(TaskRef task);
  void serve(const std::stop_token& stop, int index);

  std::mutex mutex_;  // Guards task_, round_ and unfinished_.
  std::condition_variable_any started_;
  std::condition_variable finished_;
  TaskRef task_;
  std::uint64_t round_ = 0;
  int unfinished_ = 0;
  std::vector<std::jthread> threads_;  // Last, so that they are joined first.
};

}  // namespace satin
