#pragma once

#include <gst/gst.h>

namespace satin::gst {

/// Lets a new pool hand out any number of buffers of one size.
inline void activate_pool(GstBufferPool* pool, GstCaps* caps, gsize size,
                          GstAllocator* allocator = nullptr) {
  GstStructure* config = gst_buffer_pool_get_config(pool);
  gst_buffer_pool_config_set_params(config, caps, static_cast<guint>(size), 0, 0);
  if (allocator) gst_buffer_pool_config_set_allocator(config, allocator, nullptr);
  gst_buffer_pool_set_config(pool, config);
  gst_buffer_pool_set_active(pool, TRUE);
}

}  // namespace satin::gst
