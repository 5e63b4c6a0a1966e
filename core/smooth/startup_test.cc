#include "smooth/startup_test.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

#include "smooth/analytic_model.h"
#include "smooth/features.h"

namespace satin {
namespace {

// Neither is a whole number of cells, words or tiles.
constexpr int kWidth = 301;
constexpr int kHeight = 83;

struct Trial {
  PixelFormat format;
  SmoothSettings settings;
};

constexpr std::array<Trial, 4> kTrials{{
    {PixelFormat::kGray8, {.sigma_s = 0.1, .strength = 1}},
    {PixelFormat::kYuy2, {.sigma_s = 0.04, .sigma_r = 0.05}},
    {PixelFormat::kBgr, {.sigma_s = 0.07, .sigma_r = 0.3, .sigma_map = SigmaMap::kUniform}},
    {PixelFormat::kRgba, {.sigma_s = 0.1, .features = FeatureSet::kPowers}},
}};

/// Two frames, so that the peak of the first bears on the second.
std::vector<std::uint8_t> run(const Trial& trial, const MakeBackend& make_backend) {
  const int stride = kWidth * layout_of(trial.format).pixel_bytes;
  const ModelBank bank = trial_bank(ModelKind::of(trial.settings));
  const auto backend =
      make_backend({trial.format, make_grid(kWidth, kHeight, trial.settings.sigma_s), 1});
  std::vector<std::uint8_t> bytes(static_cast<std::size_t>(stride) * kHeight);
  PeakTracker peak;
  for (const int lamp : {0, 30}) {
    for (int i = 0; i < stride * kHeight; ++i) {
      const int x = i % stride * kWidth / stride;
      const int y = i / stride;
      const int shade = x / 3 + (x / 23 + y / 19) % 2 * 60 + (i * 7 + y * y) % 23;
      bytes[i] = static_cast<std::uint8_t>(x < lamp && y < lamp ? 255 : shade);
    }
    backend->smooth({trial.format, kWidth, kHeight, {{{bytes.data(), stride}}}},
                    make_recipe(trial.settings, bank, 0.1F), peak);
  }
  return bytes;
}

}  // namespace

ModelBank trial_bank(ModelKind kind) {
  ModelBank bank{.kind = kind};
  for (const ModelSlot slot : slots_of(kind)) {
    Model& model = slot.in(bank) = analytic_model(slot);
    if (kind.features == FeatureSet::kPowers) {
      model.weights = {};
      std::fill_n(model.weights.begin(), power_feature_index(0, kind.exponent + 1), 0.1F);
    }
    model.weights[0] = model.weights[1] = 0.2F;
  }
  return bank;
}

void compare_backends(const MakeBackend& gpu, const MakeBackend& cpu) {
  for (const Trial& trial : kTrials) {
    const auto is_close = [](int a, int b) { return std::abs(a - b) <= 1; };
    if (!std::ranges::equal(run(trial, gpu), run(trial, cpu), is_close)) {
      throw std::runtime_error("CUDA: the GPU and the CPU disagree on a test frame in " +
                               std::string(layout_of(trial.format).name));
    }
  }
}

}  // namespace satin
