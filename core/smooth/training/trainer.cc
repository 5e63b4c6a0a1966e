#include "smooth/training/trainer.h"

#include <array>
#include <cmath>
#include <vector>

#include "smooth/training/regression.h"
#include "smooth/training/synthetic.h"
#include "smooth/training/untrained.h"

namespace satin {
namespace {

constexpr int kTrainingPixels = 1800;
constexpr int kHeldOutPixels = 1800;
constexpr int kMaxWindowPixels = 16384;

constexpr int kBands = 16;  // Of grey levels.
constexpr int kLeastPerBand = 15;
constexpr int kMostPerBand = 200;

std::vector<Neighbourhood> read_pixels(const NeighbourhoodReader& reader, int first, int count) {
  std::vector<Neighbourhood> pixels;
  pixels.reserve(count);
  for (int i = first; i < first + count; ++i) pixels.push_back(reader.at_scattered(i));
  return pixels;
}

/// Thins out the grey levels that fill the picture, and makes up pixels for those that it lacks.
/// Otherwise a dark or plain picture would give, and approve, models that ruin any other.
std::vector<Neighbourhood> balanced(std::span<const Neighbourhood> pixels) {
  std::vector<Neighbourhood> kept;
  std::array<int, kBands> counts{};
  const auto keep_up_to = [&](int limit, std::span<const Neighbourhood> candidates) {
    for (const Neighbourhood& around : candidates) {
      int& count = counts.at(around.centre * kBands / 256);
      if (count >= limit) continue;
      kept.push_back(around);
      ++count;
    }
  };
  keep_up_to(kMostPerBand, pixels);
  keep_up_to(kLeastPerBand, synthetic_neighbourhoods(kBands * kLeastPerBand));
  return kept;
}

double squared_error(const Model& model, std::span<const Example> examples) {
  double sum = 0;
  for (const Example& example : examples) sum += std::pow(error_of(model, example), 2);
  return sum;
}

double mean_misfit(const ModelBank& bank, std::span<const Neighbourhood> neighbourhoods) {
  double sum = 0;
  for (const Neighbourhood& around : neighbourhoods) sum += misfit(bank, around);
  return sum / static_cast<double>(neighbourhoods.size());
}

}  // namespace

TrainingResult train(const Frame& picture, double sigma_s, const ModelBank& incumbent,
                     const std::stop_token& stop) {
  const NeighbourhoodReader reader(picture, spatial_sigma(picture.width, picture.height, sigma_s),
                                   kMaxWindowPixels);
  const auto training = balanced(read_pixels(reader, 0, kTrainingPixels));
  const auto held_out = read_pixels(reader, kTrainingPixels, kHeldOutPixels);
  const auto judging = balanced(held_out);

  const ModelBank prior = untrained_bank(incumbent.kind);
  TrainingResult result{.bank = incumbent};
  for (const ModelSlot slot : slots_of(prior.kind)) {
    if (stop.stop_requested()) break;
    const Model candidate = fit_svr(slot.in(prior), make_examples(training, prior, slot));
    ++result.trained;
    const std::vector<Example> judges = make_examples(judging, prior, slot);
    if (squared_error(candidate, judges) < squared_error(slot.in(incumbent), judges)) {
      slot.in(result.bank) = candidate;
      ++result.replaced;
    }
  }

  result.misfit_before = mean_misfit(incumbent, held_out);
  result.misfit_after = mean_misfit(result.bank, held_out);
  return result;
}

}  // namespace satin
