#include "pinned_allocator.h"

#include <cstring>
#include <exception>
#include <utility>

struct SatinPinnedAllocator {
  GstAllocator parent;
  std::shared_ptr<satin::Gpu>* gpu;
};

struct SatinPinnedAllocatorClass {
  GstAllocatorClass parent;
};

G_DEFINE_TYPE(SatinPinnedAllocator, satin_pinned_allocator, GST_TYPE_ALLOCATOR)

namespace satin::gst {
namespace {

std::shared_ptr<Gpu>& gpu_of(gpointer allocator) {
  return *static_cast<SatinPinnedAllocator*>(allocator)->gpu;
}

GstMemory* allocate(GstAllocator* allocator, gsize size, GstAllocationParams* params) {
  using Block = std::shared_ptr<std::uint8_t>;
  const gsize whole = params->prefix + size + params->padding;
  try {
    // Pinned memory is aligned for any use.
    auto block = std::make_unique<Block>(gpu_of(allocator)->allocate_pinned(whole));
    std::uint8_t* bytes = block->get();
    std::memset(bytes, 0, whole);
    return gst_memory_new_wrapped(params->flags, bytes, whole, params->prefix, size,
                                  block.release(),
                                  [](gpointer held) { delete static_cast<Block*>(held); });
  } catch (const std::exception&) {
    // A failing GPU must not cost upstream its frames.
    return gst_allocator_alloc(nullptr, size, params);
  }
}

void finalize(GObject* object) {
  delete &gpu_of(object);
  G_OBJECT_CLASS(satin_pinned_allocator_parent_class)->finalize(object);
}

}  // namespace

Handle<GstAllocator> make_pinned_allocator(std::shared_ptr<Gpu> gpu) {
  gpointer allocator =
      gst_object_ref_sink(g_object_new(satin_pinned_allocator_get_type(), nullptr));
  gpu_of(allocator) = std::move(gpu);
  return Handle<GstAllocator>(static_cast<GstAllocator*>(allocator));
}

void offer_allocator(GstQuery* query, GstAllocator* allocator) {
  if (gst_query_get_n_allocation_params(query) == 0)
    return gst_query_add_allocation_param(query, allocator, nullptr);
  GstAllocator* asked = nullptr;
  GstAllocationParams params;
  gst_query_parse_nth_allocation_param(query, 0, &asked, &params);
  if (!Handle<GstAllocator>(asked))
    gst_query_set_nth_allocation_param(query, 0, allocator, &params);
}

}  // namespace satin::gst

static void satin_pinned_allocator_class_init(SatinPinnedAllocatorClass* klass) {
  G_OBJECT_CLASS(klass)->finalize = satin::gst::finalize;
  GST_ALLOCATOR_CLASS(klass)->alloc = satin::gst::allocate;
}

static void satin_pinned_allocator_init(SatinPinnedAllocator* self) {
  self->gpu = new std::shared_ptr<satin::Gpu>;
}
