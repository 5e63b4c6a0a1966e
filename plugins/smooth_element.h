#pragma once

#include <gst/gst.h>

/// The `satinsmooth` element.
GType satin_smooth_get_type();
