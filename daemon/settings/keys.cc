#include "settings/keys.h"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "satin/effects.h"
#include "satin/frame.h"

namespace satin {
namespace {

constexpr std::size_t kMaxQuoted = 60;

Key effect_key(const EffectInfo& effect, const EffectInfo::Row& row) {
  const SettingInfo& setting = *row.setting;
  Key key{.name = fmt::format("{}.{}", effect.name, setting.key),
          .help = setting.help,
          .default_value = {},
          .is_part_of_look = setting.shapes_picture};
  if (setting.kind == SettingInfo::Kind::kChoice) {
    for (const Choice& choice : setting.choices) key.words.emplace_back(choice.name);
    key.default_value = key.words.at(static_cast<std::size_t>(row.default_value));
  } else {
    key.range = {setting.min, setting.max, setting.kind == SettingInfo::Kind::kInteger};
    key.default_value = key.parse(row.default_value);
  }
  return key;
}

std::vector<Key> make_keys() {
  std::vector<Key> keys;
  for (const EffectInfo& effect : effects()) {
    for (const EffectInfo::Row& row : effect.rows) keys.push_back(effect_key(effect, row));
  }

  // Each camera has ranges of its own, inside these.
  const Key::Range positive{0, 1'000'000, true};
  const Key::Range any{-1'000'000, 1'000'000, true};
  const Key::Range side{32, kMaxFrameSide, true};
  const std::vector<Key> own{
      {"effects.enabled",
       "False shows the camera untouched and keeps the tuning",
       true,
       {},
       {},
       true},
      {"camera.source", "auto, a camera's name, /dev/videoN, a video file or gst:DESCRIPTION",
       "auto"},
      {"camera.always-on", "Keep the camera open even when no app is reading", false},
      {"camera.exposure",
       "Exposure time, in units of 0.1 ms",
       "default",
       positive,
       {"default", "auto"}},
      {"camera.white-balance",
       "Colour temperature, in kelvin",
       "default",
       positive,
       {"default", "auto"}},
      {"camera.focus", "Focus, in the camera's units", "default", positive, {"default", "auto"}},
      {"camera.anti-flicker",
       "The mains frequency of the room's lights",
       "default",
       {},
       {"default", "auto", "off", "50hz", "60hz"}},
      {"camera.brightness", "Brightness, in the camera's units", "default", any, {"default"}},
      {"output.targets", "Each of auto, loopback, pipewire, /dev/videoN or gst:DESCRIPTION",
       Json::array({"auto"})},
      {"output.width", "Of the virtual camera, in pixels; rounded down to an even number", 1280,
       side},
      {"output.height", "Of the virtual camera, in pixels", 720, side},
      {"output.fps", "Frames a second to ask of the camera", 30, Key::Range{1, 240, true}},
  };
  keys.insert(keys.end(), own.begin(), own.end());
  return keys;
}

std::optional<Json> parse_number(const Json& value, const Key::Range& range) {
  // A quoted number can mean nothing else.
  const std::string text = to_bare_text(value);
  double real = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), real);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  if (!(real >= range.min && real <= range.max)) return std::nullopt;
  if (!range.is_whole) return Json(real);
  if (real != std::floor(real)) return std::nullopt;
  return Json(static_cast<int>(real));
}

std::optional<Json> parse_flag(const Json& value) {
  const std::string word = boost::to_lower_copy(to_bare_text(value));
  if (word == "true" || word == "on" || word == "yes" || word == "1") return Json(true);
  if (word == "false" || word == "off" || word == "no" || word == "0") return Json(false);
  return std::nullopt;
}

bool is_text(const Json& value) {
  return value.is_string() && !to_bare_text(value).empty();
}

bool is_output(const Json& value) {
  const std::string text = to_bare_text(value);
  return text == "auto" || text == "loopback" || text == "pipewire" || text.starts_with("/dev/") ||
         text.starts_with("gst:");
}

std::optional<Json> try_parse(const Key& key, const Json& value) {
  if (key.range || !key.words.empty()) {
    const std::string word = boost::to_lower_copy(to_bare_text(value));
    if (std::ranges::count(key.words, word) > 0) return Json(word);
    return key.range ? parse_number(value, *key.range) : std::nullopt;
  }
  if (key.default_value.is_boolean()) return parse_flag(value);
  if (!key.default_value.is_array())
    return is_text(value) ? std::optional<Json>(std::in_place, value) : std::nullopt;
  const Json list = value.is_array() ? value : Json::array({value});
  if (list.empty() || !std::all_of(list.begin(), list.end(), is_output)) return std::nullopt;
  return std::optional<Json>(std::in_place, list);
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replace = std::exchange(diagonal, row[i]) + (letter == to[i - 1] ? 0 : 1);
      row[i] = std::min({replace, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

std::string_view after_dot(std::string_view name) {
  return name.substr(name.rfind('.') + 1);
}

}  // namespace

Json Key::parse(const Json& value) const {
  if (auto parsed = try_parse(*this, value)) return *parsed;
  throw std::invalid_argument(
      fmt::format("{} is {}; use {}", name, to_text(value).substr(0, kMaxQuoted), allowed()));
}

std::string Key::allowed() const {
  std::vector<std::string> options = words;
  if (range) {
    options.push_back(fmt::format("{}{} to {}", range->is_whole ? "a whole number from " : "",
                                  range->min, range->max));
  }
  if (!options.empty()) return boost::join(options, " or ");
  if (default_value.is_boolean()) return "true or false";
  return default_value.is_array()
             ? "one or more of auto, loopback, pipewire, /dev/videoN and gst:DESCRIPTION"
             : "a text";
}

std::span<const Key> all_keys() {
  static const std::vector<Key> keys = make_keys();
  return keys;
}

const Key& find_key(std::string_view name) {
  const std::string full =
      name.find('.') == std::string_view::npos ? fmt::format("smooth.{}", name) : std::string(name);
  const auto keys = all_keys();
  if (const auto key = std::ranges::find(keys, full, &Key::name); key != keys.end()) return *key;

  // The right name in the wrong section is nearer than any misspelling.
  const std::string typed = full.substr(0, kMaxQuoted);
  const Key& nearest = *std::ranges::min_element(keys, {}, [&](const Key& key) {
    return std::pair(edit_distance(after_dot(typed), after_dot(key.name)),
                     edit_distance(typed, key.name));
  });
  const bool is_near = 2 * edit_distance(after_dot(typed), after_dot(nearest.name)) <=
                       after_dot(nearest.name).size();
  throw std::invalid_argument(
      fmt::format("there is no key {}; {}", to_text(typed),
                  is_near ? "did you mean " + nearest.name + '?' : "satinctl get lists them"));
}

}  // namespace satin
