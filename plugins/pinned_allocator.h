#pragma once

#include <memory>

#include "common/handles.h"
#include "satin/gpu.h"

namespace satin::gst {

/// Hands out the GPU's pinned memory. To every other element that is plain system memory.
Handle<GstAllocator> make_pinned_allocator(std::shared_ptr<Gpu> gpu);

/// Puts `allocator` into the answer to an allocation query, unless downstream has asked for one.
void offer_allocator(GstQuery* query, GstAllocator* allocator);

}  // namespace satin::gst
