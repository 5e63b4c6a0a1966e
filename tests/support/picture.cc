#include "support/picture.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "frame/luma.h"

namespace satin::test {

Picture::Picture(PixelFormat format, int width, int height, int padding, int lead)
    : format_(format),
      width_(width),
      height_(height),
      stride_(width * layout_of(format).pixel_bytes + padding),
      lead_(lead),
      bytes_(lead + static_cast<std::size_t>(stride_) * height - padding, 128) {}

Frame Picture::frame() const {
  // NOLINTNEXTLINE(*-const-cast): a Frame is a view, and has no read-only form.
  auto* bytes = const_cast<std::uint8_t*>(bytes_.data());
  return {format_, width_, height_, {{{bytes + lead_, stride_}}}};
}

int Picture::luma(int x, int y) const {
  return luma_at(frame(), x, y);
}

Picture& Picture::paint(const std::function<double(int, int)>& luma) {
  const Frame view = frame();
  const PixelLayout& layout = layout_of(format_);
  for (int y = 0; y < height_; ++y) {
    for (int x = 0; x < width_; ++x) {
      const std::uint8_t value = clamp_to_byte(static_cast<int>(std::lround(luma(x, y))));
      if (layout.is_rgb()) {
        std::fill_n(pixel_at(view, x, y), 3, value);
      } else {
        pixel_at(view, x, y)[layout.first_byte] = value;
      }
    }
  }
  return *this;
}

Picture& Picture::paint(const Picture& source) {
  return paint([&](int x, int y) { return source.luma(x, y); });
}

Picture& Picture::scramble(std::mt19937& random) {
  std::ranges::generate(bytes_, [&] { return static_cast<std::uint8_t>(random()); });
  return *this;
}

Picture make_scene(int width, int height, unsigned seed, int time) {
  struct Disc {
    double x, y, radius, shade, grain;
  };
  std::mt19937 random(seed);
  const auto uniform = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  std::array<Disc, 14> discs{};
  for (Disc& disc : discs) {
    disc = {uniform(0, 1) + time * uniform(-0.002, 0.002), uniform(0, 1), uniform(0.05, 0.22),
            uniform(25, 225), std::exp(uniform(0, 2.7))};
  }

  random.seed(seed * 1000 + time);
  return Picture(width, height).paint([&](int x, int y) {
    const double u = static_cast<double>(x) / width;
    const double v = static_cast<double>(y) / height;
    const double noise = uniform(-3, 3);
    for (const Disc& disc : discs) {
      const double du = u - disc.x;
      const double dv = v - disc.y;
      if (du * du + dv * dv < disc.radius * disc.radius) {
        const double texture = std::sin(du * width * 0.9) * std::sin(y * 0.7 + disc.shade);
        return disc.shade + 90 * dv + disc.grain * texture + noise;
      }
    }
    return 60 + 110 * u + 40 * v + noise;
  });
}

Picture make_flat(int width, int height, int luma) {
  return Picture(width, height).paint([luma](int, int) { return luma; });
}

Picture relit(const Picture& picture, double gain) {
  return Picture(picture).paint([&](int x, int y) { return gain * picture.luma(x, y); });
}

}  // namespace satin::test
