#pragma once

#include <gst/video/video.h>

#include "common/handles.h"

namespace satin::gst {

/// Copies frames that cannot be filtered in place, such as those that a decoder still refers to.
/// GStreamer would allocate fresh memory for each; these copies come from a pool.
class WritableFrames {
 public:
  /// A null allocator is the default one.
  WritableFrames(const GstVideoInfo& info, GstAllocator* allocator);

  /// The pixels of `buffer`, without its metadata. Null if it can be written to as it is, or is not
  /// a plain frame of the pool's size.
  Handle<GstBuffer> copy_if_shared(GstBuffer* buffer);

 private:
  GstVideoInfo info_;
  Handle<GstBufferPool> pool_;
};

}  // namespace satin::gst
