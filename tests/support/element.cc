#include "support/element.h"

#include <stdexcept>
#include <utility>

#include "common/mapped_frame.h"
#include "frame/luma.h"
#include "smooth_element.h"
#include "video_frames.h"

namespace satin::test {
namespace {

constexpr int kFrameRate = 30;

GstHarness* make_harness(const std::string& properties) {
  register_elements();
  const gst::Handle<GstElement> element(GST_ELEMENT(
      gst_object_ref_sink(gst_parse_launch(("satinsmooth " + properties).c_str(), nullptr))));
  GstHarness* harness = gst_harness_new_with_element(element.get(), "sink", "src");
  gst_harness_set_live(harness, FALSE);
  return harness;
}

/// Calls visit(x, y, the layout, the pixel's address).
template <typename Visit>
void for_each_pixel(const GstVideoInfo& info, GstBuffer* buffer, GstMapFlags flags,
                    const Visit& visit) {
  gst::MappedFrame mapped(info, buffer, flags);
  if (!mapped) throw std::runtime_error("cannot map a frame");
  const Frame frame = gst::view_of(*mapped.get());
  for (int y = 0; y < frame.height; ++y) {
    for (int x = 0; x < frame.width; ++x)
      visit(x, y, layout_of(frame.format), pixel_at(frame, x, y));
  }
}

}  // namespace

void register_elements() {
  gst_init(nullptr, nullptr);
  gst_element_register(nullptr, "satinsmooth", GST_RANK_NONE, satin_smooth_get_type());
}

GstVideoInfo make_video_info(PixelFormat format, int width, int height) {
  register_elements();
  const std::string name(layout_of(format).name);
  GstVideoInfo info;
  gst_video_info_set_format(&info, gst_video_format_from_string(name.c_str()), width, height);
  info.fps_n = kFrameRate;
  return info;
}

Buffer make_buffer(const GstVideoInfo& info, const Picture& luma) {
  Buffer buffer(gst_buffer_new_allocate(nullptr, info.size, nullptr));
  gst_buffer_memset(buffer.get(), 0, 128, info.size);
  for_each_pixel(info, buffer.get(), GST_MAP_WRITE,
                 [&](int x, int y, const PixelLayout& layout, std::uint8_t* pixel) {
                   set_luma(layout, pixel, static_cast<std::uint8_t>(luma.luma(x, y)));
                 });
  return buffer;
}

Picture luma_of_buffer(const GstVideoInfo& info, GstBuffer* buffer) {
  Picture luma(info.width, info.height);
  const Frame view = luma.frame();
  for_each_pixel(info, buffer, GST_MAP_READ,
                 [&](int x, int y, const PixelLayout& layout, const std::uint8_t* pixel) {
                   *pixel_at(view, x, y) = luma_of(layout, pixel);
                 });
  return luma;
}

Element::Element(const std::string& properties)
    : harness_(make_harness(properties)), bus_(gst_bus_new()) {
  gst_element_set_bus(get(), bus_.get());
}

Element::~Element() {
  gst_bus_set_flushing(bus_.get(), TRUE);  // Its messages refer to the element.
  gst_harness_teardown(harness_);
}

void Element::set(const char* property, const char* value) const {
  gst_util_set_object_arg(G_OBJECT(get()), property, value);
}

void Element::negotiate(PixelFormat format, int width, int height) {
  info_ = make_video_info(format, width, height);
  gst_harness_set_src_caps(harness_, gst_video_info_to_caps(&info_));
}

Buffer Element::push(Buffer buffer) {
  if (gst_buffer_is_writable(buffer.get())) {
    buffer->pts = gst_util_uint64_scale(frames_, GST_SECOND, kFrameRate);
    buffer->duration = GST_SECOND / kFrameRate;
  }
  ++frames_;
  gst_harness_push(harness_, buffer.release());
  return Buffer(gst_harness_try_pull(harness_));
}

Picture Element::filter(const Picture& luma) {
  const Buffer output = push(make_buffer(info_, luma));
  if (!output) throw std::runtime_error("the element gave no frame");
  return luma_of_buffer(info_, output.get());
}

gst::Handle<GstStructure> Element::stats() const {
  GstStructure* stats = nullptr;
  g_object_get(get(), "stats", &stats, nullptr);
  return gst::Handle<GstStructure>(stats);
}

std::vector<Message> Element::take_messages(GstMessageType type) const {
  std::vector<Message> messages;
  while (GstMessage* message = gst_bus_pop_filtered(bus_.get(), type))
    messages.emplace_back(message);
  return messages;
}

std::string Element::take_error() const {
  const std::vector<Message> errors = take_messages(GST_MESSAGE_ERROR);
  if (errors.empty()) return "";
  g_autoptr(GError) error = nullptr;
  gst_message_parse_error(errors.front().get(), &error, nullptr);
  return error->message;
}

}  // namespace satin::test
