#include "satin/effects.h"

#include <array>

#include "satin/smooth_settings.h"

namespace satin {
namespace {

template <typename Settings>
std::vector<EffectInfo::Row> rows_of(SettingsTable<Settings> table) {
  std::vector<EffectInfo::Row> rows;
  for (const auto& setting : table) rows.push_back({&setting, setting.get(Settings{})});
  return rows;
}

}  // namespace

std::span<const EffectInfo> effects() {
  static const std::array all{
      EffectInfo{"smooth", "satinsmooth", "strength", rows_of(smooth_settings_table())},
  };
  return all;
}

}  // namespace satin
