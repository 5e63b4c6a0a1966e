#include "core/kernel_checker.h"

#include "smooth/reference_backend.h"
#include "smooth/training/untrained.h"
#include "support/filtering.h"
#include "support/random_case.h"

namespace satin::test {

void KernelChecker::SetUp() try {
  make_backend_ = GetParam().open();
} catch (const std::runtime_error& missing) {
  GTEST_SKIP() << missing.what();
}

double KernelChecker::check(const Picture& picture, const SmoothSettings& settings) const {
  const ModelKind kind = ModelKind::of(settings);
  // Only training gives the texture features a weight.
  const ModelBank bank = kind == ModelKind{} ? trained_bank() : untrained_bank(kind);
  const Difference apart = difference(filtered(picture, settings, bank, make_backend_),
                                      filtered(picture, settings, bank, make_reference_backend));
  EXPECT_LE(apart.largest, 1);
  return apart.mean;
}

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

}  // namespace satin::test
