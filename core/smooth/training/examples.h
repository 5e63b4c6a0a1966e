// What a model is fitted to and judged by.
#pragma once

#include <span>
#include <vector>

#include "smooth/training/neighbourhood.h"

namespace satin {

struct Example {
  Features features{};
  double change = 0;  ///< The exact filter's, in code values.
};

/// The features are those of the two knots around the pixel, blended as its tone curve is.
Example make_example(const Neighbourhood& around, const ModelBank& bank, ModelSlot slot);

std::vector<Example> make_examples(std::span<const Neighbourhood> neighbourhoods,
                                   const ModelBank& bank, ModelSlot slot);

/// In code values.
double error_of(const Model& model, const Example& example);

/// The bank's squared error at one pixel, averaged over a few fixed sigmas so that it does not
/// depend on the settings. It includes the rounding to 8 bits, below which nothing matters.
double misfit(const ModelBank& bank, const Neighbourhood& around);

/// From a mean squared error in code values. An error of zero gives 99 dB.
double to_psnr(double squared_error);

}  // namespace satin
