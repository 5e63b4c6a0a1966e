#include "threads/background_job.h"

#include <pthread.h>

#include <utility>

namespace satin {

BackgroundJob::BackgroundJob(const char* thread_name, Work work)
    : work_(std::move(work)), thread_([this](const std::stop_token& stop) { serve(stop); }) {
  pthread_setname_np(thread_.native_handle(), thread_name);
}

void BackgroundJob::start() {
  {
    const std::scoped_lock lock(mutex_);
    running_ = true;
  }
  changed_.notify_all();
}

bool BackgroundJob::is_done() const {
  const std::scoped_lock lock(mutex_);
  return !running_;
}

void BackgroundJob::collect() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return !running_; });
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void BackgroundJob::serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return running_; })) {
    lock.unlock();
    try {
      work_(stop);
    } catch (...) {
      failure_ = std::current_exception();
    }
    lock.lock();
    running_ = false;
    changed_.notify_all();
  }
}

}  // namespace satin
