#include "smooth/model_keeper.h"

#include <utility>

#include "smooth/training/examples.h"
#include "smooth/training/untrained.h"

namespace satin {
namespace {

// Long enough that a file played in real time never has to wait.
constexpr int kTrainingFrames = 30;
constexpr int kCheckFrames = 9;

}  // namespace

ModelKeeper::ModelKeeper(Smoother::TrainingListener on_trained)
    : on_trained_(std::move(on_trained)),
      bank_(untrained_bank({})),
      job_("satin-model", [this](const std::stop_token& stop) { work(stop); }) {}

const ModelBank& ModelKeeper::before_frame(const Frame& frame, const SmoothSettings& settings,
                                           Seconds elapsed) {
  const ModelKind kind = ModelKind::of(settings);
  if (kind != bank_.kind) bank_ = untrained_bank(kind);
  schedule_.advance({kind, frame.width, frame.height, settings.sigma_s}, elapsed);
  if (training_requested_.exchange(false)) schedule_.request();

  if (task_ != Task::kNone) {
    if (live_ ? job_.is_done() : --frames_until_due_ <= 0 || schedule_.training_due()) finish();
  }
  if (task_ != Task::kNone) return bank_;

  if (const auto reason = schedule_.training_due()) {
    schedule_.training_started();
    input_.take(frame);
    sigma_s_ = settings.sigma_s;
    training_.bank = bank_;
    report_.reason = *reason;
    state_ = ModelState::kTraining;
    start(Task::kTraining, kTrainingFrames);
    if (live_ || reason == TrainingReason::kAccuracy) return bank_;
    finish();
  }

  is_checking_this_frame_ = schedule_.is_check_due();
  if (is_checking_this_frame_) input_.take(frame);
  return bank_;
}

void ModelKeeper::after_frame(const Frame& frame, const SmoothSettings& settings, float peak) {
  if (!std::exchange(is_checking_this_frame_, false)) return;
  const bool is_first = !psnr();
  schedule_.check_started();
  check_.record(frame, settings, bank_, peak);
  start(Task::kCheck, kCheckFrames);
  if (is_first && !live_) finish();  // So that even a single picture has a PSNR.
}

std::optional<double> ModelKeeper::psnr() const {
  const double psnr = psnr_;
  return psnr > 0 ? std::optional(psnr) : std::nullopt;
}

void ModelKeeper::start(Task task, int frames_until_due) {
  task_ = task;
  frames_until_due_ = frames_until_due;
  job_.start();
}

void ModelKeeper::work(const std::stop_token& stop) {
  if (task_ == Task::kTraining) {
    const auto start = std::chrono::steady_clock::now();
    training_ = train(input_.picture(), sigma_s_, training_.bank, stop);
    report_.duration = std::chrono::steady_clock::now() - start;
  } else {
    const SelfCheck::Result result = check_.compare(input_.picture());
    psnr_ = result.psnr;
    checked_misfit_ = result.misfit;
  }
}

void ModelKeeper::finish() {
  job_.collect();
  if (std::exchange(task_, Task::kNone) == Task::kTraining) {
    adopt_training();
  } else {
    schedule_.check_ended(checked_misfit_);
  }
}

void ModelKeeper::adopt_training() {
  if (training_.bank.kind != bank_.kind) return;  // The features changed meanwhile.
  bank_ = training_.bank;
  schedule_.training_ended(training_.misfit_after);
  state_ = ModelState::kTrained;
  ++trainings_;

  report_.models = training_.trained;
  report_.replaced = training_.replaced;
  report_.gain = to_psnr(training_.misfit_after) - to_psnr(training_.misfit_before);
  if (on_trained_) on_trained_(report_);
}

}  // namespace satin
