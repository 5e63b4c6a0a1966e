#include "properties.h"

#include <string>

namespace satin::gst {
namespace {

/// SatinSmooth's `sigma-map` becomes SatinSmoothSigmaMap.
GType register_enum(GType owner, const SettingInfo& setting) {
  std::string name = g_type_name(owner);
  for (const char* letter = setting.key; *letter != '\0'; ++letter) {
    if (*letter == '-') continue;
    name += letter == setting.key || letter[-1] == '-' ? g_ascii_toupper(*letter) : *letter;
  }

  auto* values = g_new0(GEnumValue, setting.choices.size() + 1);
  for (int number = 0; const Choice& choice : setting.choices) {
    values[number] = {number, choice.help, choice.name};
    ++number;
  }
  // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the type system keeps the array for good.
  return g_enum_register_static(name.c_str(), values);
}

}  // namespace

GParamSpec* make_param_spec(GType owner, const SettingInfo& setting, double default_value) {
  constexpr auto kFlags =
      static_cast<GParamFlags>(G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS |
                               GST_PARAM_MUTABLE_PLAYING | GST_PARAM_CONTROLLABLE);
  switch (setting.kind) {
    case SettingInfo::Kind::kReal:
      return g_param_spec_double(setting.key, setting.label, setting.help, setting.min, setting.max,
                                 default_value, kFlags);
    case SettingInfo::Kind::kInteger:
      return g_param_spec_int(setting.key, setting.label, setting.help,
                              static_cast<int>(setting.min), static_cast<int>(setting.max),
                              static_cast<int>(default_value), kFlags);
    case SettingInfo::Kind::kChoice:
      return g_param_spec_enum(setting.key, setting.label, setting.help,
                               register_enum(owner, setting), static_cast<int>(default_value),
                               kFlags);
  }
  return nullptr;
}

double from_gvalue(const SettingInfo& setting, const GValue* value) {
  switch (setting.kind) {
    case SettingInfo::Kind::kReal:
      return g_value_get_double(value);
    case SettingInfo::Kind::kInteger:
      return g_value_get_int(value);
    case SettingInfo::Kind::kChoice:
      return g_value_get_enum(value);
  }
  return 0;
}

void to_gvalue(const SettingInfo& setting, double number, GValue* value) {
  switch (setting.kind) {
    case SettingInfo::Kind::kReal:
      return g_value_set_double(value, number);
    case SettingInfo::Kind::kInteger:
      return g_value_set_int(value, static_cast<int>(number));
    case SettingInfo::Kind::kChoice:
      return g_value_set_enum(value, static_cast<int>(number));
  }
}

}  // namespace satin::gst
