#pragma once

#include <atomic>
#include <optional>

#include "satin/smoother.h"
#include "smooth/luma_copy.h"
#include "smooth/training/self_check.h"
#include "smooth/training/trainer.h"
#include "smooth/training_schedule.h"
#include "threads/background_job.h"

namespace satin {

/// Keeps a stream's models good: trains and checks them in the background, one job at a time, and
/// changes over between two frames. A live stream takes a result when it is ready. Any other takes
/// it a fixed number of frames after the job began, waiting if it must, so its output is
/// repeatable.
class ModelKeeper {
 public:
  explicit ModelKeeper(Smoother::TrainingListener on_trained);

  void set_live(bool live) { live_ = live; }

  /// Sees the frame before it is filtered, and gives the models to filter it with.
  const ModelBank& before_frame(const Frame& frame, const SmoothSettings& settings,
                                Seconds elapsed);

  /// Sees the same frame afterwards. `peak` is the one that the `luma` map used.
  void after_frame(const Frame& frame, const SmoothSettings& settings, float peak);

  // These four may be called from any thread.
  void request_training() { training_requested_ = true; }
  [[nodiscard]] ModelState state() const { return state_; }
  [[nodiscard]] int trainings() const { return trainings_; }
  [[nodiscard]] std::optional<double> psnr() const;

 private:
  enum class Task { kNone, kTraining, kCheck };

  void start(Task task, int frames_until_due);
  void work(const std::stop_token& stop);
  void finish();
  void adopt_training();

  Smoother::TrainingListener on_trained_;
  bool live_ = false;
  ModelBank bank_;
  TrainingSchedule schedule_;
  int frames_until_due_ = 0;
  bool is_checking_this_frame_ = false;

  std::atomic<bool> training_requested_ = false;
  std::atomic<ModelState> state_ = ModelState::kUntrained;
  std::atomic<int> trainings_ = 0;
  std::atomic<double> psnr_ = 0;  // Zero until measured.

  // Only job_ writes these while it runs.
  Task task_ = Task::kNone;
  LumaCopy input_;
  double sigma_s_ = 0;
  TrainingResult training_;
  TrainingReport report_;
  SelfCheck check_;
  double checked_misfit_ = 0;
  BackgroundJob job_;  // Last, so that it stops first.
};

}  // namespace satin
