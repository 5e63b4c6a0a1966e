#pragma once

#include "smooth/model.h"

namespace satin {

/// Models that have seen no picture and are sound on any. A live stream starts on them, and
/// training corrects them.
ModelBank untrained_bank(ModelKind kind);

}  // namespace satin
