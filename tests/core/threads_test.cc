#include <gtest/gtest.h>

#include <set>

#include "threads/background_job.h"
#include "threads/worker_pool.h"

namespace satin {
namespace {

TEST(WorkerPool, RunsEachIndexOnceOnItsOwnThread) {
  WorkerPool pool(4);
  std::vector<int> runs(4);
  std::vector<std::thread::id> threads(4);
  for (int round = 0; round < 500; ++round) {
    pool.run([&](int index) {
      ++runs[index];
      threads[index] = std::this_thread::get_id();
    });
  }
  EXPECT_EQ(runs, std::vector<int>(4, 500));
  EXPECT_EQ(std::set(threads.begin(), threads.end()).size(), 4);
}

TEST(BackgroundJob, HandsBackAFailureAndRunsAgain) {
  int runs = 0;
  BackgroundJob job("test", [&](const std::stop_token&) {
    if (++runs == 1) throw std::runtime_error("once");
  });
  job.start();
  EXPECT_THROW(job.collect(), std::runtime_error);
  job.start();
  job.collect();
  EXPECT_EQ(runs, 2);
}

TEST(BackgroundJob, IsAskedToStopWhenDestroyed) {
  bool stopped = false;
  {
    BackgroundJob job("test", [&](const std::stop_token& stop) {
      while (!stop.stop_requested()) std::this_thread::yield();
      stopped = true;
    });
    job.start();
    EXPECT_FALSE(job.is_done());
  }
  EXPECT_TRUE(stopped);
}

}  // namespace
}  // namespace satin
