#include <hwy/targets.h>

#include "core/kernel_checker.h"
#include "smooth/cpu/cpu_backend.h"

namespace satin::test {
namespace {

std::vector<Candidate> compiled_targets() {
  std::vector<Candidate> candidates;
  for (std::int64_t rest = HWY_TARGETS; rest != 0; rest &= rest - 1) {
    const std::int64_t target = rest & -rest;
    const auto open = [target]() -> MakeBackend {
      hwy::SetSupportedTargetsForTest(0);
      if ((hwy::SupportedTargets() & target) == 0)
        throw std::runtime_error("this CPU lacks the target");
      hwy::SetSupportedTargetsForTest(target);
      return make_cpu_backend;
    };
    candidates.push_back({hwy::TargetName(target), open});
  }
  return candidates;
}

INSTANTIATE_TEST_SUITE_P(Simd, KernelChecker, testing::ValuesIn(compiled_targets()),
                         name_of_candidate);

}  // namespace
}  // namespace satin::test
