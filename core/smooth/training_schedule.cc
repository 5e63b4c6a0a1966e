#include "smooth/training_schedule.h"

#include <algorithm>

namespace satin {
namespace {

constexpr Seconds kCheckInterval{0.33};

// The rest doubles with each training for accuracy, so a restless scene costs ever less.
constexpr Seconds kShortestRest{1};
constexpr Seconds kLongestRest{64};

constexpr double kToleratedGrowth = 1.6;  // Of the misfit: 2 dB.
constexpr double kWeightOfOneCheck = 1.0 / 3;

}  // namespace

void TrainingSchedule::advance(const Subject& subject, Seconds elapsed) {
  now_ += elapsed;
  if (!subject_) {
    pending_ = TrainingReason::kFirstFrame;
  } else if (subject.kind != subject_->kind) {
    pending_ = TrainingReason::kFeatures;
  } else if (subject.width != subject_->width || subject.height != subject_->height) {
    pending_ = TrainingReason::kFrameSize;
  } else if (subject.sigma_s != subject_->sigma_s && !pending_) {
    pending_ = TrainingReason::kSigmaS;
  }
  subject_ = subject;
}

std::optional<TrainingReason> TrainingSchedule::training_due() const {
  // An animated sigma-s would train on every frame, and the models hardly depend on it.
  if (pending_ == TrainingReason::kSigmaS && now_ < next_sigma_s_training_) {
    return std::nullopt;
  }
  if (pending_) return pending_;
  if (recent_misfit_ > kToleratedGrowth * expected_misfit_ && now_ >= last_training_ + rest_) {
    return TrainingReason::kAccuracy;
  }
  return std::nullopt;
}

void TrainingSchedule::training_started() {
  const bool restless = !pending_ && now_ < last_training_ + 2 * kLongestRest;
  rest_ = restless ? std::min(2 * rest_, kLongestRest) : kShortestRest;
  if (pending_ == TrainingReason::kSigmaS) next_sigma_s_training_ = now_ + kShortestRest;
  pending_.reset();
  last_training_ = now_;
  recent_misfit_ = 0;
}

void TrainingSchedule::training_ended(double misfit) {
  expected_misfit_ = misfit;
  recent_misfit_ = misfit;
  next_check_ = now_;
}

void TrainingSchedule::check_started() {
  next_check_ = now_ + kCheckInterval;
}

void TrainingSchedule::check_ended(double misfit) {
  recent_misfit_ += kWeightOfOneCheck * (misfit - recent_misfit_);
}

}  // namespace satin
