#pragma once

#include "smooth/backend.h"

namespace satin {

/// Models for comparing back ends, made without training: any weights do, so long as none is zero.
ModelBank trial_bank(ModelKind kind);

/// Filters test frames with both back ends, through every stage and with both feature sets. Throws
/// std::runtime_error unless the GPU's come within one code value of the CPU's.
void compare_backends(const MakeBackend& gpu, const MakeBackend& cpu);

}  // namespace satin
