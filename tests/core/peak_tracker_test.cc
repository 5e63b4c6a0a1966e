#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "smooth/luma_map.h"

namespace satin {
namespace {

/// Brightness over a picture that spans 0 to 1 each way.
using Scene = std::function<double(double u, double v)>;

float show(PeakTracker& tracker, const Scene& scene) {
  const Grid grid = make_grid(1280, 720, 0.01);
  const auto brightness = [&](int x, int y) {
    return static_cast<float>(scene(1.0 * x / grid.x.cells, 1.0 * y / grid.y.cells));
  };
  float measured = 0;
  for (int y = 0; y < grid.y.nodes(); ++y) {
    for (int x = 0; x < grid.x.nodes(); ++x) measured = std::max(measured, brightness(x, y));
  }
  tracker.update(grid, brightness, measured, 1.0F / 30);
  return tracker.peak();
}

/// From 20 to 100.
double room(double u, double v) {
  return 60 + 40 * std::sin(23 * u) * std::sin(17 * v);
}

TEST(PeakTracker, FollowsACutAtOnce) {
  PeakTracker tracker;
  EXPECT_NEAR(show(tracker, room), 100, 1);
  EXPECT_NEAR(show(tracker, [](double u, double v) { return 2 * room(v, u); }), 200, 2);
}

TEST(PeakTracker, FollowsASubjectThatLightsUpBetweenBlackBars) {
  for (const double before : {0.0, 0.2}) {
    const auto lit_by = [](double gain) {
      return [gain](double u, double v) {
        return 16 + (std::abs(u - 0.5) < 0.15 ? gain * room(u, v) : 0);
      };
    };
    PeakTracker tracker;
    show(tracker, lit_by(before));
    EXPECT_NEAR(show(tracker, lit_by(2)), 216, 2);
  }
}

TEST(PeakTracker, StaysWithABlownOutWindowAsTheExposureChanges) {
  PeakTracker tracker;
  for (const double exposure : {1.0, 0.9, 1.05}) {
    EXPECT_EQ(
        show(tracker, [=](double u, double v) { return u < 0.1 ? 255 : exposure * room(u, v); }),
        255);
  }
}

TEST(PeakTracker, EasesTowardsALampWhileTheCameraPansOrItsExposureFalls) {
  for (const auto& [pan, dimming] :
       {std::pair{0.0, 1.0}, {0.002, 1.0}, {0.008, 1.0}, {0.0, 0.97}}) {
    PeakTracker tracker;
    show(tracker, room);
    for (int frame = 1; frame <= 5; ++frame) {
      const double shift = pan * frame;
      const double exposure = std::pow(dimming, frame);
      const float peak = show(tracker, [=](double u, double v) {
        return u < 0.15 && v < 0.2 ? 255 : exposure * room(u + shift, v);
      });
      EXPECT_NEAR(peak / exposure, 100 + 1.2 * frame, 1.5)
          << "pan " << pan << ", dimming " << dimming;
    }
  }
}

}  // namespace
}  // namespace satin
