// Every SIMD target that this CPU has, against the scalar reference.

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "smooth/reference_backend.h"
#include "smooth/training/untrained.h"
#include "support/filtering.h"
#include "support/random_case.h"

namespace satin::test {
namespace {

std::vector<std::int64_t> compiled_targets() {
  std::vector<std::int64_t> targets;
  for (std::int64_t rest = HWY_TARGETS; rest != 0; rest &= rest - 1)
    targets.push_back(rest & -rest);
  return targets;
}

class KernelChecker : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override {
    if ((hwy::SupportedTargets() & GetParam()) == 0) GTEST_SKIP() << "this CPU lacks the target";
    hwy::SetSupportedTargetsForTest(GetParam());
  }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  /// Returns the share of bytes that differ.
  static double check(const Picture& picture, const SmoothSettings& settings) {
    const ModelKind kind = ModelKind::of(settings);
    // Only training gives the texture features a weight.
    const ModelBank bank = kind == ModelKind{} ? trained_bank() : untrained_bank(kind);
    const Difference apart = difference(filtered(picture, settings, bank),
                                        filtered(picture, settings, bank, make_reference_backend));
    EXPECT_LE(apart.largest, 1);
    return apart.mean;
  }
};

TEST_P(KernelChecker, MatchesTheReferenceOnRandomCases) {
  constexpr unsigned kCases = 150;
  double differing = 0;
  for (unsigned i = 0; i < kCases; ++i) {
    // --gtest_shuffle --gtest_repeat=N moves on to other seeds.
    const unsigned round =
        GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0;
    const RandomCase test_case = make_random_case(round * kCases + i);
    SCOPED_TRACE(test_case);
    differing += check(test_case.picture, test_case.settings) / kCases;
  }
  EXPECT_LT(differing, 0.001);  // Only a rounding tie may fall the other way.
}

TEST_P(KernelChecker, MatchesTheReferenceAtEveryCellSize) {
  const Picture scene = make_scene(331, 330);
  for (const double sigma : {1.5, 2.5, 3.5, 4.5, 6.0, 7.5, 9.5, 11.0, 14.0, 20.0, 22.0, 33.0}) {
    SCOPED_TRACE(sigma);
    EXPECT_LT(check(scene, {.sigma_s = sigma / 330, .strength = 1}), 0.002);
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, KernelChecker, testing::ValuesIn(compiled_targets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

}  // namespace
}  // namespace satin::test
