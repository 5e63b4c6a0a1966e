#include "v4l2/modes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "satin/frame.h"

namespace satin::v4l2 {
namespace {

// Cheapest first.
constexpr std::array<Encoding, 12> kEncodings{{
    {V4L2_PIX_FMT_YUYV, "YUY2", true},
    {V4L2_PIX_FMT_UYVY, "UYVY", true},
    {V4L2_PIX_FMT_YUV420, "I420", true},
    {V4L2_PIX_FMT_YVU420, "YV12", true},
    {V4L2_PIX_FMT_NV12, "NV12", true},
    {V4L2_PIX_FMT_NV21, "NV21", true},
    {V4L2_PIX_FMT_YVYU, "YVYU", true},
    {V4L2_PIX_FMT_RGB24, "RGB", true},
    {V4L2_PIX_FMT_BGR24, "BGR", true},
    {V4L2_PIX_FMT_MJPEG, "MJPEG", true},
    {V4L2_PIX_FMT_JPEG, "MJPEG", true},
    {V4L2_PIX_FMT_GREY, "GRAY8", false},
}};

int nearest_step(int wanted, std::uint32_t min, std::uint32_t max, std::uint32_t step) {
  const std::uint32_t inside = std::clamp<std::uint32_t>(wanted, min, std::max(min, max));
  return static_cast<int>(inside - (inside - min) % std::max(step, 1U));
}

double seconds(v4l2_fract time) {
  return static_cast<double>(time.numerator) / time.denominator;
}

void add_rates(const Device& device, Mode mode, int wanted_fps, std::vector<Mode>& modes) {
  v4l2_frmivalenum rate{};
  rate.pixel_format = mode.encoding->fourcc;
  rate.width = mode.width;
  rate.height = mode.height;
  for (; device.call(VIDIOC_ENUM_FRAMEINTERVALS, rate); ++rate.index) {
    mode.frame_time =
        rate.type == V4L2_FRMIVAL_TYPE_DISCRETE
            ? rate.discrete
            : std::clamp(v4l2_fract{1, static_cast<std::uint32_t>(wanted_fps)}, rate.stepwise.min,
                         rate.stepwise.max, [](auto a, auto b) { return seconds(a) < seconds(b); });
    modes.push_back(mode);
  }
  if (rate.index == 0) modes.push_back(mode);
}

}  // namespace

const Encoding* find_encoding(std::uint32_t fourcc) {
  const auto* found = std::ranges::find(kEncodings, fourcc, &Encoding::fourcc);
  return found == kEncodings.end() ? nullptr : found;
}

double Mode::fps() const {
  return frame_time.numerator == 0 ? 0 : 1 / seconds(frame_time);
}

std::string Mode::describe() const {
  return fmt::format("{} {}x{}{}", encoding->name, width, height,
                     fps() > 0 ? fmt::format(" at {:.4g} fps", fps()) : "");
}

std::vector<Mode> list_modes(const Device& device, const VideoFormat& wanted) {
  std::vector<Mode> modes;
  v4l2_fmtdesc format{};
  format.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
  for (; device.call(VIDIOC_ENUM_FMT, format); ++format.index) {
    const Encoding* encoding = find_encoding(format.pixelformat);
    v4l2_frmsizeenum size{};
    size.pixel_format = format.pixelformat;
    for (; encoding && device.call(VIDIOC_ENUM_FRAMESIZES, size); ++size.index) {
      Mode mode{encoding, static_cast<int>(size.discrete.width),
                static_cast<int>(size.discrete.height)};
      if (size.type != V4L2_FRMSIZE_TYPE_DISCRETE) {
        const v4l2_frmsize_stepwise& range = size.stepwise;
        mode.width = nearest_step(wanted.width, range.min_width, range.max_width, range.step_width);
        mode.height =
            nearest_step(wanted.height, range.min_height, range.max_height, range.step_height);
      }
      const auto [shorter, longer] = std::minmax(mode.width, mode.height);
      if (shorter > 0 && longer <= kMaxFrameSide) add_rates(device, mode, wanted.fps, modes);
    }
  }
  return modes;
}

const Mode& choose_mode(std::span<const Mode> modes, const VideoFormat& wanted) {
  return *std::ranges::min_element(modes, {}, [&](const Mode& mode) {
    const double pixels = static_cast<double>(mode.width) * mode.height;
    const double scale = std::min({1.0, static_cast<double>(wanted.width) / mode.width,
                                   static_cast<double>(wanted.height) / mode.height});
    const double detail =
        pixels * scale * scale / (static_cast<double>(wanted.width) * wanted.height);
    const double fps = mode.fps() > 0 ? mode.fps() : wanted.fps;
    const double motion = std::min(1.0, fps / wanted.fps);
    // Half the rate is worse than half the pixels. Rounding makes 29.97 as good as 30.
    const long worth = std::lround(100 * detail * motion * motion);
    return std::tuple(!mode.encoding->has_colour, -worth, pixels, std::abs(fps - wanted.fps),
                      mode.encoding);
  });
}

}  // namespace satin::v4l2
