// Short ways to filter a picture and to compare results.
#pragma once

#include <vector>

#include "satin/smoother.h"
#include "smooth/backend.h"
#include "support/picture.h"

namespace satin::test {

inline constexpr Seconds kFrameTime{1.0 / 30};

/// One frame through a new back end.
Picture filtered(Picture picture, const SmoothSettings& settings, const ModelBank& bank,
                 const MakeBackend& make_backend);

/// The same on the CPU.
Picture filtered(Picture picture, const SmoothSettings& settings, const ModelBank& bank);

/// A bank trained on one generated scene, once for each kind.
const ModelBank& trained_bank(ModelKind kind = {});

/// A Smoother that keeps its training reports.
struct Stream {
  Picture filter(Picture picture) {
    smoother.process(picture.frame(), settings, kFrameTime);
    return picture;
  }

  SmoothSettings settings{};
  GpuOpener open_gpu{};
  std::vector<TrainingReport> reports{};
  Smoother smoother{[this](const TrainingReport& report) { reports.push_back(report); }, open_gpu};
};

struct Difference {
  int largest = 0;
  double mean = 0;
};

/// Of the absolute differences between all bytes, padding included.
Difference difference(const Picture& a, const Picture& b);

}  // namespace satin::test
