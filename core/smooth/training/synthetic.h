#pragma once

#include <vector>

#include "smooth/training/neighbourhood.h"

namespace satin {

/// Made-up neighbourhoods of noise, texture and edges at every grey level. The same every time.
std::vector<Neighbourhood> synthetic_neighbourhoods(int count);

}  // namespace satin
