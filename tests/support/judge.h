#pragma once

#include <vector>

#include "satin/smooth_settings.h"
#include "smooth/training/neighbourhood.h"
#include "support/picture.h"

namespace satin::test {

/// Scores results for one input against the exact filter, at evenly scattered pixels. Its `luma`
/// map is the paper's, with the peak of this very picture.
class Judge {
 public:
  Judge(const Picture& input, double sigma_s, int pixels = 3000);

  /// In dB, at the sigma-r, map and strength of `settings`.
  [[nodiscard]] double psnr(const Picture& output, const SmoothSettings& settings) const;

 private:
  std::vector<Neighbourhood> neighbourhoods_;
  double peak_ = 0;
};

}  // namespace satin::test
