// Frames that tests own, and generated scenes to fill them with.
#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <vector>

#include "satin/frame.h"

namespace satin::test {

/// The first plane of a frame, in a block of memory that ends with its last pixel.
class Picture {
 public:
  /// `padding` bytes follow each row but the last. `lead` bytes precede the first.
  Picture(PixelFormat format, int width, int height, int padding = 0, int lead = 0);
  Picture(int width, int height) : Picture(PixelFormat::kGray8, width, height) {}

  bool operator==(const Picture&) const = default;

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] Frame frame() const;
  [[nodiscard]] int luma(int x, int y) const;
  [[nodiscard]] std::vector<std::uint8_t>& bytes() { return bytes_; }
  [[nodiscard]] const std::vector<std::uint8_t>& bytes() const { return bytes_; }

  /// Sets each pixel's luma, clamped to a byte. RGB becomes grey; other bytes stay.
  Picture& paint(const std::function<double(int x, int y)>& luma);
  Picture& paint(const Picture& source);

  /// Fills every byte, padding included.
  Picture& scramble(std::mt19937& random);

 private:
  PixelFormat format_;
  int width_;
  int height_;
  int stride_;
  int lead_;
  std::vector<std::uint8_t> bytes_;
};

/// A lit wall with shapes of many shades and textures before it, and a camera's noise. The seed
/// places the shapes. Each step of `time` moves them a little and draws new noise.
Picture make_scene(int width, int height, unsigned seed = 1, int time = 0);

Picture make_flat(int width, int height, int luma);

/// The picture with its luma multiplied by `gain`.
Picture relit(const Picture& picture, double gain);

}  // namespace satin::test
