// Owning types for GStreamer's references.
#pragma once

#include <gst/gst.h>

#include <memory>

namespace satin::gst {

struct Unref {
  void operator()(GstBuffer* buffer) const { gst_buffer_unref(buffer); }
  void operator()(GstCaps* caps) const { gst_caps_unref(caps); }
  void operator()(GstMessage* message) const { gst_message_unref(message); }
  void operator()(GstQuery* query) const { gst_query_unref(query); }
  void operator()(GstSample* sample) const { gst_sample_unref(sample); }
  void operator()(GstStructure* structure) const { gst_structure_free(structure); }
  void operator()(GstPad* pad) const { gst_object_unref(pad); }
  void operator()(GstAllocator* allocator) const { gst_object_unref(allocator); }
  void operator()(GstBus* bus) const { gst_object_unref(bus); }
  void operator()(GstElement* element) const { gst_object_unref(element); }

  /// An inactive pool frees its buffers as they come back.
  void operator()(GstBufferPool* pool) const {
    gst_buffer_pool_set_active(pool, FALSE);
    gst_object_unref(pool);
  }
};

template <typename T>
using Handle = std::unique_ptr<T, Unref>;

}  // namespace satin::gst
