#pragma once

#include <stop_token>

#include "satin/frame.h"
#include "smooth/model.h"

namespace satin {

struct TrainingResult {
  ModelBank bank;
  int trained = 0;
  int replaced = 0;  ///< Models that beat their incumbent.
  /// The mean misfit() on pixels that training did not see.
  double misfit_before = 0;
  double misfit_after = 0;
};

/// Trains every model on a GRAY8 picture against the exact filter. Each replaces its counterpart in
/// `incumbent` only if it does better on other pixels. The same input gives the same result.
TrainingResult train(const Frame& picture, double sigma_s, const ModelBank& incumbent,
                     const std::stop_token& stop = {});

}  // namespace satin
