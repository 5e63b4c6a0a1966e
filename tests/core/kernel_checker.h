// Compares a back end with the scalar reference. Each kind of back end instantiates the suite.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "smooth/backend.h"
#include "support/picture.h"

namespace satin::test {

struct Candidate {
  std::string name;
  /// Throws std::runtime_error if this machine cannot run it, which skips the test.
  std::function<MakeBackend()> open;
};

inline std::string name_of_candidate(const testing::TestParamInfo<Candidate>& candidate) {
  return candidate.param.name;
}

inline std::ostream& operator<<(std::ostream& out, const Candidate& candidate) {
  return out << candidate.name;
}

class KernelChecker : public testing::TestWithParam<Candidate> {
 protected:
  void SetUp() override;

  /// Returns the share of bytes that differ.
  [[nodiscard]] double check(const Picture& picture, const SmoothSettings& settings) const;

 private:
  MakeBackend make_backend_;
};

}  // namespace satin::test
