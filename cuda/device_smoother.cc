#include "satin/device_smoother.h"

#include <optional>
#include <utility>

#include "device_filter.h"
#include "smooth/luma_copy.h"
#include "smooth/training/trainer.h"
#include "smooth/training/untrained.h"

namespace satin::cuda {

struct DeviceSmoother::State {
  void prepare(const Frame& frame, const SmoothSettings& settings) {
    check_frame(frame);
    check_settings(smooth_settings_table(), settings);
    if (bank.kind != ModelKind::of(settings)) bank = untrained_bank(ModelKind::of(settings));
  }

  ModelBank bank = untrained_bank({});
  StreamShape shape;
  std::optional<DeviceFilter> filter;
  SigmaMap last_map = SigmaMap::kLuma;
};

DeviceSmoother::DeviceSmoother() : state_(std::make_unique<State>()) {}

DeviceSmoother::~DeviceSmoother() = default;

void DeviceSmoother::train(const Frame& host_frame, const SmoothSettings& settings) {
  state_->prepare(host_frame, settings);
  LumaCopy luma;
  luma.take(host_frame);
  state_->bank = satin::train(luma.picture(), settings.sigma_s, state_->bank).bank;
}

void DeviceSmoother::process(const Frame& device_frame, const SmoothSettings& settings,
                             Seconds elapsed, cudaStream_t stream) {
  State& state = *state_;
  state.prepare(device_frame, settings);
  if (settings.is_neutral()) return;
  const StreamShape shape{device_frame.format,
                          make_grid(device_frame.width, device_frame.height, settings.sigma_s)};
  if (!state.filter || shape != state.shape) {
    state.filter.emplace(shape, stream);
    state.shape = shape;
  }
  if (std::exchange(state.last_map, settings.sigma_map) != settings.sigma_map)
    state.filter->set_peak({}, stream);
  state.filter->enqueue(device_frame.planes[0],
                        make_recipe(settings, state.bank, static_cast<float>(elapsed.count())),
                        stream);
}

}  // namespace satin::cuda
