#include "threads/worker_pool.h"

#include <pthread.h>

namespace satin {

WorkerPool::WorkerPool(int size) {
  for (int index = 1; index < size; ++index) {
    threads_.emplace_back([this, index](const std::stop_token& stop) { serve(stop, index); });
  }
}

void WorkerPool::dispatch(TaskRef task) {
  {
    const std::scoped_lock lock(mutex_);
    task_ = task;
    unfinished_ = size() - 1;
    ++round_;
  }
  started_.notify_all();
  task.call(task.task, 0);
  std::unique_lock lock(mutex_);
  finished_.wait(lock, [this] { return unfinished_ == 0; });
}

void WorkerPool::serve(const std::stop_token& stop, int index) {
  pthread_setname_np(pthread_self(), "satin-worker");
  std::unique_lock lock(mutex_);
  for (std::uint64_t done = 0; started_.wait(lock, stop, [&] { return round_ > done; }); ++done) {
    const TaskRef task = task_;
    lock.unlock();
    task.call(task.task, index);
    lock.lock();
    if (--unfinished_ == 0) finished_.notify_one();
  }
}

}  // namespace satin
