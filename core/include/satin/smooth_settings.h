#pragma once

#include "satin/setting.h"

namespace satin {

enum class SigmaMap { kUniform, kLuma };
enum class FeatureSet { kHistogram, kPowers };
enum class BackendChoice { kAuto, kCpu, kCuda };

/// smooth_settings_table() gives each field's meaning and range.
struct SmoothSettings {
  double sigma_s = 0.01;
  double sigma_r = 0.10;
  SigmaMap sigma_map = SigmaMap::kLuma;
  double strength = 0.7;
  FeatureSet features = FeatureSet::kHistogram;
  int exponent = 4;
  BackendChoice backend = BackendChoice::kAuto;
  int threads = 0;

  bool operator==(const SmoothSettings&) const = default;

  [[nodiscard]] bool is_neutral() const { return strength == 0; }
};

SettingsTable<SmoothSettings> smooth_settings_table();

}  // namespace satin
