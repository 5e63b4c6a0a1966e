// A spot check on real video. bench_accuracy has the whole table.

#include "support/clips.h"

#include <gtest/gtest.h>

#include "smooth/training/untrained.h"
#include "support/filtering.h"
#include "support/judge.h"

namespace satin::test {
namespace {

TEST(Clips, AreSmoothedAccuratelyThanksToTraining) {
  const auto clips = find_clips();
  if (clips.empty()) GTEST_SKIP() << "no clips under SATIN_TEST_DATA";
  double gain = 0;
  for (const auto& clip : clips) {
    const std::vector<Picture> frames = read_clip(clip, 16);
    Stream stream{{.strength = 1}};
    for (const Picture& frame : frames) stream.filter(frame);
    const Judge judge(frames.back(), stream.settings.sigma_s);
    const double psnr = judge.psnr(stream.filter(frames.back()), stream.settings);
    EXPECT_GT(psnr, 49) << clip;
    gain += psnr - judge.psnr(filtered(frames.back(), stream.settings, untrained_bank({})),
                              stream.settings);
  }
  EXPECT_GT(gain / static_cast<double>(clips.size()), 1.5);
}

}  // namespace
}  // namespace satin::test
