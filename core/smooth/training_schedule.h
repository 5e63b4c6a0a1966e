#pragma once

#include <optional>

#include "satin/smoother.h"
#include "smooth/model.h"

namespace satin {

/// Decides when to train and when to check. It goes by stream time alone, never by a clock.
class TrainingSchedule {
 public:
  /// What models are trained for.
  struct Subject {
    ModelKind kind;
    int width = 0;
    int height = 0;
    double sigma_s = 0;
  };

  /// Moves on to the next frame.
  void advance(const Subject& subject, Seconds elapsed);

  void request() { pending_ = pending_.value_or(TrainingReason::kRequested); }

  /// Why this frame should be trained on, if it should.
  [[nodiscard]] std::optional<TrainingReason> training_due() const;
  void training_started();
  /// `misfit` is that of the resulting models on the frame that they were trained on.
  void training_ended(double misfit);

  [[nodiscard]] bool is_check_due() const { return now_ >= next_check_; }
  void check_started();
  void check_ended(double misfit);

 private:
  Seconds now_{};
  std::optional<Subject> subject_;
  std::optional<TrainingReason> pending_;

  Seconds next_sigma_s_training_{};

  double expected_misfit_ = 0;
  double recent_misfit_ = 0;
  Seconds last_training_{};
  Seconds rest_{};  // The least time from then to a training for accuracy.
  Seconds next_check_{};
};

}  // namespace satin
