#include "video/mjpeg_decoder.h"

#include <gst/video/gstvideodecoder.h>
#include <turbojpeg.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <span>
#include <string_view>

#include "common/handles.h"
#include "common/mapped_frame.h"
#include "satin/frame.h"

struct SatinMjpegDec {
  GstVideoDecoder parent;
  tjhandle jpeg;
  GstVideoInfo info;
  int padded_frames;  // In a row.
};

struct SatinMjpegDecClass {
  GstVideoDecoderClass parent;
};

G_DEFINE_TYPE(SatinMjpegDec, satin_mjpeg_dec, GST_TYPE_VIDEO_DECODER)

namespace satin {
namespace {

// Many cameras leave a few bytes over in sound frames, and some pad every frame.
constexpr int kHarmlessSpareBytes = 64;
constexpr int kPaddedFramesOfAHabit = 3;

SatinMjpegDec& self_of(gpointer element) {
  return *static_cast<SatinMjpegDec*>(element);
}

bool has_failed_outright(const SatinMjpegDec& self, int result) {
  return result != 0 && tjGetErrorCode(self.jpeg) == TJERR_FATAL;
}

/// libjpeg's warnings about coded data all begin "Corrupt JPEG data: ".
bool is_sound(SatinMjpegDec& self, int result) {
  constexpr std::string_view kCorrupt = "Corrupt JPEG data: ";
  if (has_failed_outright(self, result)) return false;
  const std::string_view warning = result != 0 ? tjGetErrorStr2(self.jpeg) : "";
  int spare_bytes = 0;
  if (warning.starts_with(kCorrupt) &&
      std::from_chars(&warning[kCorrupt.size()], warning.end(), spare_bytes).ec != std::errc()) {
    return false;
  }
  self.padded_frames = spare_bytes > kHarmlessSpareBytes
                           ? std::min(self.padded_frames, kPaddedFramesOfAHabit) + 1
                           : 0;
  return self.padded_frames == 0 || self.padded_frames > kPaddedFramesOfAHabit;
}

bool negotiate(SatinMjpegDec& self, std::span<std::uint8_t> bytes) {
  int width = 0;
  int height = 0;
  int sampling = 0;
  int colours = 0;
  const int result = tjDecompressHeader3(self.jpeg, bytes.data(), bytes.size(), &width, &height,
                                         &sampling, &colours);
  if (has_failed_outright(self, result) || std::min(width, height) < 1 ||
      std::max(width, height) > kMaxFrameSide)
    return false;

  GstVideoFormat format = GST_VIDEO_FORMAT_RGBx;
  if (colours == TJCS_YCbCr && sampling == TJSAMP_422) format = GST_VIDEO_FORMAT_Y42B;
  if (colours == TJCS_YCbCr && sampling == TJSAMP_420) format = GST_VIDEO_FORMAT_I420;
  if (self.info.finfo && GST_VIDEO_INFO_FORMAT(&self.info) == format && self.info.width == width &&
      self.info.height == height) {
    return true;
  }

  GstVideoCodecState* state =
      gst_video_decoder_set_output_state(&self.parent, format, width, height, nullptr);
  if (format != GST_VIDEO_FORMAT_RGBx) {
    gst_video_colorimetry_from_string(&state->info.colorimetry, GST_VIDEO_COLORIMETRY_BT601);
    state->info.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
  }
  self.info = state->info;
  gst_video_codec_state_unref(state);
  return true;
}

bool decode(SatinMjpegDec& self, std::span<std::uint8_t> bytes, GstBuffer* output) {
  gst::MappedFrame mapped(self.info, output, GST_MAP_WRITE);
  if (!mapped) return false;
  GstVideoFrame& frame = *mapped.get();
  const auto plane = [&](int index) { return static_cast<std::uint8_t*>(frame.data[index]); };
  if (GST_VIDEO_INFO_IS_RGB(&frame.info)) {
    return is_sound(self, tjDecompress2(self.jpeg, bytes.data(), bytes.size(), plane(0), 0,
                                        frame.info.stride[0], 0, TJPF_RGBX, 0));
  }
  std::array planes{plane(0), plane(1), plane(2)};
  return is_sound(self, tjDecompressToYUVPlanes(self.jpeg, bytes.data(), bytes.size(),
                                                planes.data(), 0, frame.info.stride, 0, 0));
}

GstFlowReturn handle_frame(GstVideoDecoder* decoder, GstVideoCodecFrame* frame) {
  SatinMjpegDec& self = self_of(decoder);
  GstFlowReturn flow = GST_FLOW_OK;
  bool is_decoded = false;
  if (GstMapInfo input; gst_buffer_map(frame->input_buffer, &input, GST_MAP_READ)) {
    const std::span bytes(input.data, input.size);
    if (negotiate(self, bytes)) {
      flow = gst_video_decoder_allocate_output_frame(decoder, frame);
      is_decoded = flow == GST_FLOW_OK && decode(self, bytes, frame->output_buffer);
    }
    gst_buffer_unmap(frame->input_buffer, &input);
  }
  if (is_decoded) return gst_video_decoder_finish_frame(decoder, frame);

  gst_video_decoder_release_frame(decoder, frame);
  if (flow == GST_FLOW_OK) {
    gst_element_post_message(
        GST_ELEMENT(decoder),
        gst_message_new_element(GST_OBJECT(decoder),
                                gst_structure_new_empty(kCorruptFrameMessage)));
  }
  return flow;
}

gboolean start(GstVideoDecoder* decoder) {
  self_of(decoder).info = {};
  self_of(decoder).jpeg = tjInitDecompress();
  return self_of(decoder).jpeg != nullptr;
}

gboolean stop(GstVideoDecoder* decoder) {
  return tjDestroy(self_of(decoder).jpeg) == 0;
}

void add_pad(GstElementClass* element_class, const char* name, GstPadDirection direction,
             const char* caps) {
  gst_element_class_add_pad_template(
      element_class, gst_pad_template_new(name, direction, GST_PAD_ALWAYS,
                                          gst::Handle<GstCaps>(gst_caps_from_string(caps)).get()));
}

}  // namespace

void register_mjpeg_decoder() {
  gst_element_register(nullptr, kMjpegDecoder, 2 * GST_RANK_PRIMARY, satin_mjpeg_dec_get_type());
}

}  // namespace satin

static void satin_mjpeg_dec_class_init(SatinMjpegDecClass* klass) {
  GstElementClass* element_class = GST_ELEMENT_CLASS(klass);
  gst_element_class_set_static_metadata(element_class, "Satin MJPEG decoder", "Codec/Decoder/Image",
                                        "Decodes MJPEG, and drops damaged frames",
                                        "The Satin authors");
  // Without a rate it is a file, read in blocks rather than frames.
  satin::add_pad(element_class, "sink", GST_PAD_SINK, "image/jpeg,framerate=" GST_VIDEO_FPS_RANGE);
  satin::add_pad(element_class, "src", GST_PAD_SRC, GST_VIDEO_CAPS_MAKE("{Y42B,I420,RGBx}"));
  klass->parent.start = satin::start;
  klass->parent.stop = satin::stop;
  klass->parent.handle_frame = satin::handle_frame;
}

static void satin_mjpeg_dec_init(SatinMjpegDec* self) {
  gst_video_decoder_set_use_default_pad_acceptcaps(&self->parent, TRUE);
  GST_PAD_SET_ACCEPT_TEMPLATE(GST_VIDEO_DECODER_SINK_PAD(self));
}
