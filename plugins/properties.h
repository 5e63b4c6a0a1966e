// GObject properties made from a settings table. A property's id is its row's number plus one.
#pragma once

#include <gst/gst.h>

#include "satin/setting.h"

namespace satin::gst {

/// A property that can be changed while playing, and driven by a control source.
GParamSpec* make_param_spec(GType owner, const SettingInfo& setting, double default_value);

double from_gvalue(const SettingInfo& setting, const GValue* value);
void to_gvalue(const SettingInfo& setting, double number, GValue* value);

/// Returns the first id that is still free.
template <typename Settings>
guint install_properties(GObjectClass* object_class, SettingsTable<Settings> table) {
  guint id = 1;
  for (const auto& setting : table) {
    g_object_class_install_property(
        object_class, id++,
        make_param_spec(G_OBJECT_CLASS_TYPE(object_class), setting, setting.get(Settings{})));
  }
  return id;
}

}  // namespace satin::gst
