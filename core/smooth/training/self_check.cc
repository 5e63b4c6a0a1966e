#include "smooth/training/self_check.h"

#include <algorithm>
#include <cmath>

#include "frame/luma.h"
#include "smooth/luma_map.h"
#include "smooth/training/examples.h"

namespace satin {
namespace {

constexpr int kMaxWindowPixels = 4096;

// Most of the error sits in few pixels, so one check alone is a poor estimate.
constexpr int kMaxChecksPooled = 6;

}  // namespace

void SelfCheck::record(const Frame& output, const SmoothSettings& settings, const ModelBank& bank,
                       float peak) {
  if (settings != settings_ || bank != bank_) checks_pooled_ = 0;
  settings_ = settings;
  bank_ = bank;
  peak_ = peak;
  first_point_ += kPixels;
  for (int i = 0; i < kPixels; ++i) {
    const Point point = scattered_point(first_point_ + i, output.width, output.height);
    delivered_[i] = luma_at(output, point.x, point.y);
  }
}

SelfCheck::Result SelfCheck::compare(const Frame& input) {
  const NeighbourhoodReader reader(
      input, spatial_sigma(input.width, input.height, settings_.sigma_s), kMaxWindowPixels);
  const float top = model_position(settings_.sigma_r);

  double error = 0;
  double total_misfit = 0;
  for (int i = 0; i < kPixels; ++i) {
    const Neighbourhood around = reader.at_scattered(first_point_ + i);
    const float position =
        settings_.sigma_map == SigmaMap::kLuma ? luma_map_position(around.mean(), peak_, top) : top;
    const double exact =
        around.centre + settings_.strength * around.exact_change(sigma_of_model(position));
    error += std::pow(delivered_[i] - exact, 2);
    total_misfit += misfit(bank_, around);
  }

  checks_pooled_ = std::min(checks_pooled_ + 1, kMaxChecksPooled);
  pooled_error_ += (error / kPixels - pooled_error_) / checks_pooled_;
  return {to_psnr(pooled_error_), total_misfit / kPixels};
}

}  // namespace satin
