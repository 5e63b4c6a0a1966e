#include "smooth/grid.h"

#include <gtest/gtest.h>

#include <numeric>

#include "satin/frame.h"
#include "smooth/model.h"

namespace satin {
namespace {

void expect_sound(const GridAxis& axis) {
  EXPECT_GE(axis.cells * axis.cell_size, axis.pixels);
  EXPECT_GE(axis.first_tap, -kMaxTaps / 2);
  EXPECT_LE(axis.first_tap + axis.tap_count, kMaxTaps / 2);
  EXPECT_NEAR(std::accumulate(axis.taps.begin(), axis.taps.end(), 0), kQ15One, kMaxTaps / 2.0);
  EXPECT_LT(axis.fraction(axis.cell_size - 1), kQ15One);
}

TEST(Grid, StaysWithinWhatTheKernelsAssume) {
  for (const int side : {1, 2, 7, 144, 480, 720, 1080, 2160, 4320, kMaxFrameSide}) {
    for (int step = 20; step <= 1000; ++step) {
      SCOPED_TRACE(testing::Message() << side << " pixels, sigma-s " << step / 1e4);
      const Grid grid = make_grid(side, side, step / 1e4);
      expect_sound(grid.x);
      expect_sound(grid.y);
      ASSERT_TRUE(grid.x.cell_size <= kSpanPixels || grid.x.cell_size % kSpanPixels == 0);
      ASSERT_EQ(grid.sample_rows() * grid.rows_per_sample, grid.y.cell_size);
      ASSERT_LE(grid.sample_rows(), kMaxSampleRows);
      ASSERT_LE(grid.rows_per_sample, 255);
      ASSERT_GE(grid.mass_gain(kCoarseKnots.spacing), 1);
    }
  }
}

TEST(Grid, EveryRowOfARunIsSampledEquallyOften) {
  const Grid grid = make_grid(1920, 1080, 0.03);
  ASSERT_GT(grid.rows_per_sample, 2);
  std::vector<int> columns(grid.rows_per_sample);
  for (int x = 0; x < 100 * grid.rows_per_sample; ++x) ++columns.at(grid.column_phase(x));
  EXPECT_EQ(columns, std::vector<int>(grid.rows_per_sample, 100));
}

}  // namespace
}  // namespace satin
