#include "satin/smoother.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "smooth/backend_keeper.h"
#include "smooth/model_keeper.h"

namespace satin {

const char* name_of(ModelState state) {
  constexpr std::array kNames{"untrained", "training", "trained"};
  return kNames.at(static_cast<std::size_t>(state));
}

const char* name_of(TrainingReason reason) {
  constexpr std::array kNames{"first-frame", "frame-size", "sigma-s",
                              "features",    "requested",  "accuracy"};
  return kNames.at(static_cast<std::size_t>(reason));
}

struct Smoother::State {
  State(TrainingListener on_trained, GpuOpener open_gpu)
      : models(std::move(on_trained)), backend(std::move(open_gpu)) {}

  void count_frame(Seconds time) {
    constexpr std::uint64_t kFramesAveraged = 30;
    const BackendInfo info = backend.info();
    const std::scoped_lock lock(stats_mutex);
    stats.backend = info.name;
    stats.fallback = backend.fallback();
    stats.simd = info.simd;
    stats.threads = info.threads;
    stats.frame_time += (time - stats.frame_time) / std::min(++stats.frames, kFramesAveraged);
  }

  ModelKeeper models;
  BackendKeeper backend;
  bool is_live = false;
  PeakTracker peak;

  mutable std::mutex stats_mutex;
  SmoothStats stats;
};

Smoother::Smoother(TrainingListener on_trained, GpuOpener open_gpu)
    : state_(std::make_unique<State>(std::move(on_trained), std::move(open_gpu))) {}

Smoother::~Smoother() = default;

void Smoother::set_live(bool live) {
  state_->is_live = live;
  state_->models.set_live(live);
}

void Smoother::process(const Frame& frame, const SmoothSettings& settings, Seconds elapsed) {
  check_frame(frame);
  check_settings(smooth_settings_table(), settings);
  if (settings.is_neutral()) return;
  State& state = *state_;
  const Grid grid = make_grid(frame.width, frame.height, settings.sigma_s);
  state.backend.prepare(settings.backend, {frame.format, grid, settings.threads}, state.is_live);
  // A peak from before the map was switched off says nothing about this frame.
  if (settings.sigma_map != SigmaMap::kLuma) cut();
  if (!(elapsed > Seconds::zero())) elapsed = Seconds::zero();

  const ModelBank& bank = state.models.before_frame(frame, settings, elapsed);
  const auto start = std::chrono::steady_clock::now();
  state.backend.smooth(frame, make_recipe(settings, bank, static_cast<float>(elapsed.count())),
                       state.peak);
  state.count_frame(std::chrono::steady_clock::now() - start);
  state.models.after_frame(frame, settings, state.peak.peak());
}

void Smoother::cut() {
  state_->peak = {};
}

void Smoother::retrain() {
  state_->models.request_training();
}

std::shared_ptr<Gpu> Smoother::gpu() const {
  return state_->backend.gpu();
}

SmoothStats Smoother::stats() const {
  const std::scoped_lock lock(state_->stats_mutex);
  SmoothStats stats = state_->stats;
  stats.model = state_->models.state();
  stats.trainings = state_->models.trainings();
  stats.psnr = state_->models.psnr();
  return stats;
}

}  // namespace satin
