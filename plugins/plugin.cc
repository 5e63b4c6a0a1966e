#include <gst/gst.h>

#include "smooth_element.h"

namespace {

gboolean register_elements(GstPlugin* plugin) {
  return gst_element_register(plugin, "satinsmooth", GST_RANK_NONE, satin_smooth_get_type());
}

}  // namespace

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, satin, "Real-time filters for video calls",
                  register_elements, SATIN_VERSION, "MIT/X11", "Satin", "Unknown package origin")
