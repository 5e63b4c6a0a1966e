#pragma once

#include <array>
#include <cstdint>

#include "satin/frame.h"
#include "smooth/features.h"

namespace satin {

/// A pixel and the spatially weighted share of each grey level around it. That is all that the
/// exact filter depends on, at any range sigma.
struct Neighbourhood {
  int centre = 0;
  std::array<float, 256> shares{};  ///< They add up to 1.

  /// Equation 1 of the paper, less the pixel itself, in code values.
  [[nodiscard]] double exact_change(double sigma_r) const;

  [[nodiscard]] float mean() const;

  [[nodiscard]] Histogram histogram(Knots knots) const;
};

struct Point {
  int x = 0;
  int y = 0;
};

/// A sequence of pixels in which any run covers the frame evenly.
Point scattered_point(std::uint64_t index, int width, int height);

/// Reads neighbourhoods from one picture.
class NeighbourhoodReader {
 public:
  /// `picture` is GRAY8, and `sigma` is in pixels. A window of more than `max_pixels` is thinned
  /// evenly to that many, which keeps the cost flat in sigma.
  NeighbourhoodReader(const Frame& picture, double sigma, int max_pixels);

  [[nodiscard]] Neighbourhood at(Point point) const;

  [[nodiscard]] Neighbourhood at_scattered(std::uint64_t index) const {
    return at(scattered_point(index, picture_.width, picture_.height));
  }

 private:
  static constexpr int kMaxRadius = kMaxFrameSide * 35 / 100 + 1;  // 3.5 sigma, at the largest.

  Frame picture_;
  int radius_;
  int column_step_;
  std::array<float, 2 * kMaxRadius + 1> gaussian_{};  // From -radius_ to radius_.
};

}  // namespace satin
