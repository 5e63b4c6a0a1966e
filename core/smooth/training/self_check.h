#pragma once

#include <array>
#include <cstdint>

#include "satin/frame.h"
#include "smooth/model.h"

namespace satin {

/// Compares a few pixels of a filtered frame with the exact filter, different ones each time.
class SelfCheck {
 public:
  struct Result {
    double psnr = 0;    ///< Of the output, over recent checks with these settings and models.
    double misfit = 0;  ///< The mean misfit() of the models on this frame.
  };

  /// Notes what was delivered, and how. `peak` is the one that the `luma` map used.
  void record(const Frame& output, const SmoothSettings& settings, const ModelBank& bank,
              float peak);

  /// The slow part. `input` is the luma of the recorded frame before it was filtered.
  Result compare(const Frame& input);

 private:
  static constexpr int kPixels = 160;

  std::uint64_t first_point_ = 0;
  std::array<std::uint8_t, kPixels> delivered_{};
  SmoothSettings settings_;
  ModelBank bank_;
  float peak_ = 1;
  int checks_pooled_ = 0;
  double pooled_error_ = 0;
};

}  // namespace satin
