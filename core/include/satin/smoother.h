#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "satin/frame.h"
#include "satin/gpu.h"
#include "satin/smooth_settings.h"

namespace satin {

using Seconds = std::chrono::duration<double>;

enum class ModelState { kUntrained, kTraining, kTrained };

enum class TrainingReason { kFirstFrame, kFrameSize, kSigmaS, kFeatures, kRequested, kAccuracy };

const char* name_of(ModelState state);
const char* name_of(TrainingReason reason);

struct TrainingReport {
  TrainingReason reason = TrainingReason::kFirstFrame;
  int models = 0;    ///< How many were trained.
  int replaced = 0;  ///< How many of those beat the model in use.
  double gain = 0;   ///< In dB, on pixels that training did not see.
  Seconds duration{};
};

struct SmoothStats {
  const char* backend = "none";
  std::string fallback;  ///< Why `auto` is not on the GPU, or empty.
  const char* simd = "none";
  int threads = 0;
  ModelState model = ModelState::kUntrained;
  int trainings = 0;
  /// Recent output against the exact filter at the same settings, in dB, once measured.
  std::optional<double> psnr;
  Seconds frame_time{};  ///< A recent average, without training.
  std::uint64_t frames = 0;
};

/// Smooths one stream of frames, training on its first and retraining as needed.
/// One thread feeds it; stats() and retrain() may be called from any.
class Smoother {
 public:
  using TrainingListener = std::function<void(const TrainingReport&)>;

  /// `on_trained` is called from process(), before the first frame that the result applies to.
  /// Without `open_gpu`, such as cuda::open_gpu, there is only the CPU.
  explicit Smoother(TrainingListener on_trained = {}, GpuOpener open_gpu = {});
  Smoother(const Smoother&) = delete;
  Smoother& operator=(const Smoother&) = delete;
  ~Smoother();

  /// A live stream never waits for training or a GPU. Any other, as by default, waits, and so gives
  /// the same bytes on every run.
  void set_live(bool live);

  /// Filters `frame` in place. `elapsed` is the stream time since the previous frame.
  ///
  /// It allocates only for a new frame size, format, sigma-s, feature set, back end or thread
  /// count. It throws std::invalid_argument for a bad frame or setting and std::runtime_error for a
  /// back end that cannot run, and then leaves the frame as it was.
  void process(const Frame& frame, const SmoothSettings& settings, Seconds elapsed);

  /// The next frame does not follow from the last, as after a seek. The models are kept.
  void cut();

  /// Trains again on the next frame.
  void retrain();

  /// The GPU that the last frame went to, if any.
  [[nodiscard]] std::shared_ptr<Gpu> gpu() const;

  [[nodiscard]] SmoothStats stats() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace satin
