#include "video/gstreamer.h"

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "protocol/places.h"
#include "video/mjpeg_decoder.h"

namespace satin {

void start_gstreamer() {
  gst_init(nullptr, nullptr);
  g_autoptr(GError) error = nullptr;
  GstPlugin* plugin = gst_plugin_load_file(own_plugin().c_str(), &error);
  if (!plugin) {
    throw std::runtime_error(
        fmt::format("cannot load the plugin; install Satin again: {}", error->message));
  }
  gst_object_unref(plugin);
  register_mjpeg_decoder();
}

GstVideoInfo output_info(int width, int height) {
  GstVideoInfo info;
  gst_video_info_set_format(&info, GST_VIDEO_FORMAT_YUY2, width, height);
  gst_video_colorimetry_from_string(&info.colorimetry, GST_VIDEO_COLORIMETRY_BT601);
  return info;
}

Pipeline::Pipeline(const std::string& description, Listener listener)
    : listener_(std::move(listener)) {
  g_autoptr(GError) error = nullptr;
  GstElement* parsed =
      gst_parse_launch_full(description.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  if (!parsed) throw std::runtime_error(fmt::format("bad pipeline: {}", error->message));
  pipeline_.reset(GST_ELEMENT(gst_object_ref_sink(parsed)));

  const auto hear = [](GstBus* /*bus*/, GstMessage* message, gpointer self) {
    static_cast<Pipeline*>(self)->listener_(message);
    gst_message_unref(message);
    return GST_BUS_DROP;
  };
  gst_bus_set_sync_handler(gst::Handle<GstBus>(gst_element_get_bus(get())).get(), hear, this,
                           nullptr);
}

Pipeline::~Pipeline() {
  gst_element_set_state(get(), GST_STATE_NULL);
  gst_bus_set_sync_handler(gst::Handle<GstBus>(gst_element_get_bus(get())).get(), nullptr, nullptr,
                           nullptr);
}

gst::Handle<GstElement> Pipeline::element(const char* name) const {
  return gst::Handle<GstElement>(gst_bin_get_by_name(GST_BIN(get()), name));
}

void Pipeline::play() const {
  if (gst_element_set_state(get(), GST_STATE_PLAYING) == GST_STATE_CHANGE_FAILURE) {
    GST_ELEMENT_ERROR(get(), CORE, STATE_CHANGE, ("The pipeline did not start."), (nullptr));
  }
}

std::string error_text(GstMessage* message) {
  g_autoptr(GError) error = nullptr;
  g_autofree char* details = nullptr;
  gst_message_parse_error(message, &error, &details);
  const std::string_view lines = details ? g_strchomp(details) : "";
  const std::size_t last_line = lines.rfind('\n');
  if (last_line == std::string_view::npos) return error->message;
  return fmt::format("{} ({})", error->message, lines.substr(last_line + 1));
}

void add_probe(GstElement* element, const char* pad, GstPadProbeType type,
               std::function<GstPadProbeReturn(GstPad*, GstPadProbeInfo*)> probe) {
  using Probe = decltype(probe);
  gst_pad_add_probe(
      gst::Handle<GstPad>(gst_element_get_static_pad(element, pad)).get(), type,
      [](GstPad* probed, GstPadProbeInfo* info, gpointer call) {
        return (*static_cast<Probe*>(call))(probed, info);
      },
      new Probe(std::move(probe)), [](gpointer call) { delete static_cast<Probe*>(call); });
}

}  // namespace satin
