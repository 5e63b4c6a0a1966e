#include "writable_frames.h"

#include "common/mapped_frame.h"
#include "common/pool.h"

namespace satin::gst {

WritableFrames::WritableFrames(const GstVideoInfo& info, GstAllocator* allocator)
    : info_(info), pool_(gst_video_buffer_pool_new()) {
  activate_pool(pool_.get(), Handle<GstCaps>(gst_video_info_to_caps(&info)).get(), info.size,
                allocator);
}

Handle<GstBuffer> WritableFrames::copy_if_shared(GstBuffer* buffer) {
  if (gst_buffer_is_writable(buffer) && gst_buffer_is_all_memory_writable(buffer)) return nullptr;
  // A frame that is still to be cropped is larger than its caps say.
  const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
  if (meta && (static_cast<int>(meta->width) != info_.width ||
               static_cast<int>(meta->height) != info_.height)) {
    return nullptr;
  }

  GstBuffer* acquired = nullptr;
  if (gst_buffer_pool_acquire_buffer(pool_.get(), &acquired, nullptr) != GST_FLOW_OK)
    return nullptr;
  Handle<GstBuffer> copy(acquired);
  MappedFrame from(info_, buffer, GST_MAP_READ);
  MappedFrame to(info_, copy.get(), GST_MAP_WRITE);
  if (!from || !to || !gst_video_frame_copy(to.get(), from.get())) return nullptr;
  return copy;
}

}  // namespace satin::gst
