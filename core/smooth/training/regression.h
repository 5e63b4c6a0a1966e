// Linear regression without an intercept, which would shift flat areas.
#pragma once

#include <span>

#include "smooth/training/examples.h"

namespace satin {

/// Corrects `prior` by a linear epsilon-SVR of its errors. The regulariser pulls towards `prior`,
/// so whatever the examples say nothing about keeps its answer.
Model fit_svr(const Model& prior, std::span<const Example> examples);

Features fit_least_squares(std::span<const Example> examples);

}  // namespace satin
