#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "smooth/training/neighbourhood.h"
#include "support/picture.h"

namespace satin::test {
namespace {

constexpr int kWholeWindow = 1 << 24;

/// Equation 1 of the paper, over every pixel of the frame.
double brute_force(const Picture& picture, Point at, double sigma_s, double sigma_r) {
  double sum = 0;
  double weights = 0;
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      const double distance = std::hypot(x - at.x, y - at.y) / sigma_s;
      const double contrast = (picture.luma(x, y) - picture.luma(at.x, at.y)) / 255.0 / sigma_r;
      const double weight = std::exp(-(distance * distance + contrast * contrast) / 2);
      sum += weight * picture.luma(x, y);
      weights += weight;
    }
  }
  return sum / weights;
}

TEST(ExactFilter, MatchesABruteForceSum) {
  const Picture scene = make_scene(41, 29);
  for (const double sigma_s : {0.01, 0.7, 2.5, 9.0}) {
    const NeighbourhoodReader reader(scene.frame(), sigma_s, kWholeWindow);
    for (const Point at : {Point{0, 0}, {40, 28}, {40, 0}, {1, 27}, {20, 14}, {13, 7}, {30, 20}}) {
      const Neighbourhood around = reader.at(at);
      for (const double sigma_r : {0.01, 0.1, 0.3}) {
        EXPECT_NEAR(around.centre + around.exact_change(sigma_r),
                    brute_force(scene, at, sigma_s, sigma_r), 0.03)
            << at.x << ',' << at.y << " at sigmas " << sigma_s << ", " << sigma_r;
      }
    }
  }
}

TEST(ExactFilter, AThinnedWindowStaysClose) {
  const Picture scene = make_scene(400, 300);
  const NeighbourhoodReader whole(scene.frame(), 25, kWholeWindow);
  const NeighbourhoodReader thinned(scene.frame(), 25, 4096);
  double squared_error = 0;
  for (int i = 0; i < 200; ++i) {
    squared_error += std::pow(
        whole.at_scattered(i).exact_change(0.1) - thinned.at_scattered(i).exact_change(0.1), 2);
  }
  EXPECT_GT(squared_error, 0);
  EXPECT_LT(std::sqrt(squared_error / 200), 0.25);
}

TEST(ExactFilter, AHistogramKeepsMassAndMean) {
  const Picture scene = make_scene(64, 64);
  const Neighbourhood around = NeighbourhoodReader(scene.frame(), 12, kWholeWindow).at({30, 30});
  for (const Knots knots : {kCoarseKnots, kFineKnots}) {
    double mass = 0;
    double moment = 0;
    for (int level = 0; const float bin : around.histogram(knots)) {
      mass += bin;
      moment += static_cast<double>(bin) * level;
      level += knots.spacing;
    }
    EXPECT_NEAR(mass, kFullMass, 0.1);
    EXPECT_NEAR(moment / mass, around.mean(), 0.01);
  }
}

TEST(ExactFilter, ScatteredPointsCoverTheFrame) {
  std::set<std::pair<int, int>> seen;
  for (int i = 0; i < 200; ++i) {
    const Point point = scattered_point(i, 10, 8);
    ASSERT_TRUE(point.x >= 0 && point.x < 10 && point.y >= 0 && point.y < 8);
    seen.emplace(point.x, point.y);
  }
  EXPECT_EQ(seen.size(), 80);
}

}  // namespace
}  // namespace satin::test
