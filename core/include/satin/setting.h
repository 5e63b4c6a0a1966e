// The rows of a settings table. Properties, checks and reference pages all come from these.
#pragma once

#include <span>
#include <type_traits>

namespace satin {

/// One value of an enumerated setting. Its number is its place in the list.
struct Choice {
  const char* name;
  const char* help;
};

/// What a setting is called and which values it takes. Values of every kind travel as doubles.
struct SettingInfo {
  enum class Kind { kReal, kInteger, kChoice };

  const char* key;
  const char* label;
  const char* help;
  Kind kind;
  double min;
  double max;
  std::span<const Choice> choices;
  /// False if it only says how the work is done. Presets leave those alone.
  bool shapes_picture = true;

  /// Throws std::invalid_argument, naming the key and its range, unless `value` is allowed.
  void check(double value) const;
};

/// A setting bound to its field in the struct `Settings`.
template <typename Settings>
struct Setting : SettingInfo {
  double (*get)(const Settings&);
  void (*set)(Settings&, double);

  [[nodiscard]] constexpr Setting not_shaping_picture() const {
    Setting copy = *this;
    copy.shapes_picture = false;
    return copy;
  }
};

/// Makes the rows of a table over `Settings`.
template <typename Settings>
class SettingRow {
 public:
  template <auto kField>
  static constexpr Setting<Settings> number(const char* key, const char* label, double min,
                                            double max, const char* help) {
    const auto kind =
        std::is_integral_v<Field<kField>> ? SettingInfo::Kind::kInteger : SettingInfo::Kind::kReal;
    return {{key, label, help, kind, min, max, {}}, get<kField>, set<kField>};
  }

  template <auto kField>
  static constexpr Setting<Settings> choice(const char* key, const char* label,
                                            std::span<const Choice> choices, const char* help) {
    const auto last = static_cast<double>(choices.size() - 1);
    return {
        {key, label, help, SettingInfo::Kind::kChoice, 0, last, choices}, get<kField>, set<kField>};
  }

 private:
  template <auto kField>
  using Field = std::remove_cvref_t<decltype(Settings{}.*kField)>;

  template <auto kField>
  using Number = std::conditional_t<std::is_enum_v<Field<kField>>, int, Field<kField>>;

  template <auto kField>
  static double get(const Settings& settings) {
    return static_cast<Number<kField>>(settings.*kField);
  }

  template <auto kField>
  static void set(Settings& settings, double value) {
    settings.*kField = static_cast<Field<kField>>(static_cast<Number<kField>>(value));
  }
};

template <typename Settings>
using SettingsTable = std::span<const Setting<Settings>>;

/// Throws std::invalid_argument for the first field that is out of range.
template <typename Settings>
void check_settings(SettingsTable<Settings> table, const Settings& settings) {
  for (const auto& setting : table) setting.check(setting.get(settings));
}

}  // namespace satin
