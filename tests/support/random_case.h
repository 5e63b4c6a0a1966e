// Seeded random inputs for the kernel checker and the property tests.
#pragma once

#include <ostream>

#include "satin/smooth_settings.h"
#include "support/picture.h"

namespace satin::test {

struct RandomCase {
  unsigned seed;
  SmoothSettings settings;
  Picture picture;
};

/// Any settings, and an awkward picture: odd or tiny sizes, padded and unaligned rows, and content
/// from a plain scene to pure noise and extremes. Consecutive seeds go through every format.
RandomCase make_random_case(unsigned seed);

std::ostream& operator<<(std::ostream& out, const RandomCase& test_case);

}  // namespace satin::test
