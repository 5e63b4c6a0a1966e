#include "client/reports.h"

#include <fmt/format.h>

namespace satin {
namespace {

std::string row(std::string_view label, std::string_view text) {
  return fmt::format("{:<9}{}\n", label, text);
}

std::string text_of(const Json& object, const char* field) {
  return object.contains(field) ? to_bare_text(object[field]) : "";
}

std::string describe_state(const Json& status) {
  const std::string state = text_of(status, "state");
  if (status.at("problem").is_null())
    return state == "idle" ? "idle: nobody is watching, and the camera is closed" : state;
  return fmt::format("{}{} {}", state, state == "idle" ? "; last time:" : ":",
                     text_of(status, "problem"));
}

std::string describe_frames(const Json& status) {
  return fmt::format("{:.1f} fps, {:.1f} ms each; {} out, {} dropped, {} corrupt",
                     status.at("fps").get<double>(), status.at("ms_per_frame").get<double>(),
                     text_of(status, "frames_out"), text_of(status, "frames_dropped"),
                     text_of(status, "frames_corrupt"));
}

std::string describe_source(const Json& source) {
  if (!source.contains("device")) return text_of(source, "name");
  return fmt::format("{} ({}), {}", text_of(source, "name"), text_of(source, "device"),
                     text_of(source, "mode"));
}

std::string describe_output(const Json& output) {
  const char* state = output.at("watched") == true ? "watched" : "not watched";
  return fmt::format("{}: {}; {}", text_of(output, "target"),
                     output.at("up") == true ? state : "down", text_of(output, "detail"));
}

/// Whatever the effect reports, so that a new one needs no change here.
std::string describe_effect(const Json& stats) {
  std::vector<std::string> fields;
  for (const auto& field : stats.items()) {
    const Json& value = field.value();
    fields.push_back(value.is_number_float()
                         ? fmt::format("{} {:.1f}", field.key(), value.get<double>())
                         : fmt::format("{} {}", field.key(), to_bare_text(value)));
  }
  return fmt::to_string(fmt::join(fields, ", "));
}

char mark(const Json& item) {
  return item.at("active") == true ? '*' : ' ';
}

}  // namespace

std::string report_status(const Json& status) {
  std::string text =
      row("state", describe_state(status)) + row("source", describe_source(status.at("source")));
  for (const Json& output : status.at("outputs")) text += row("output", describe_output(output));
  text += row("frames", describe_frames(status));
  if (status.at("effects_enabled") == false)
    text += row("effects", "off; satinctl toggle turns them on");
  for (const auto& effect : status.at("effects").items())
    text += row(effect.key(), describe_effect(effect.value()));
  for (const Json& warning : status.at("warnings")) text += row("warning", to_bare_text(warning));
  return text;
}

std::string report_values(const Json& values) {
  std::string text;
  for (const auto& item : values.items())
    text += fmt::format("{} = {}\n", item.key(), to_bare_text(item.value()));
  return text;
}

std::string report_origins(const Json& descriptions) {
  std::string text;
  for (const Json& key : descriptions) {
    const std::string place = text_of(key, "place");
    text += fmt::format("{:<36} {}{}{}\n", text_of(key, "key") + " = " + text_of(key, "value"),
                        text_of(key, "origin"), place.empty() ? "" : ", ", place);
  }
  return text;
}

std::string report_presets(const Json& presets) {
  std::string text;
  for (const Json& preset : presets)
    text += fmt::format("{} {}\n", mark(preset), text_of(preset, "name"));
  return text;
}

std::string report_cameras(const Json& cameras) {
  std::string text = cameras.empty() ? "No camera is connected.\n" : "";
  for (const Json& camera : cameras) {
    text += fmt::format("{} {}{}\n", mark(camera), describe_source(camera),
                        camera.at("webcam") == true ? "" : "; never chosen by auto");
  }
  return text;
}

std::string report_notification(const Json& notification) {
  const Json& params = notification.at("params");
  if (notification.at("method") == "changed") return report_values(params);
  return params.at("state") == "streaming" ? fmt::format("streaming: {}\n", describe_frames(params))
                                           : describe_state(params) + '\n';
}

}  // namespace satin
