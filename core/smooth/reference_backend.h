#pragma once

#include <memory>

#include "smooth/backend.h"

namespace satin {

/// Each stage as plain scalar code over the whole grid. It defines the answer, and is slow.
std::unique_ptr<SmoothBackend> make_reference_backend(const StreamShape& shape);

}  // namespace satin
