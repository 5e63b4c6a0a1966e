#pragma once

#include <span>
#include <vector>

#include "satin/setting.h"

namespace satin {

/// All that a host needs to offer an effect without knowing it.
struct EffectInfo {
  struct Row {
    const SettingInfo* setting;
    double default_value;
  };

  const char* name;        ///< The first part of its keys.
  const char* element;     ///< The GStreamer element, whose properties are the settings.
  const char* amount_key;  ///< The setting that switches it off at zero.
  std::vector<Row> rows;
};

/// In the order that frames pass through them.
std::span<const EffectInfo> effects();

}  // namespace satin
