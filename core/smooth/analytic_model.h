#pragma once

#include "smooth/model.h"

namespace satin {

/// A `histogram` model from equation 1 of the paper, with every pixel moved to the knots around it.
Model analytic_model(ModelSlot slot);

}  // namespace satin
