#include "video/capture.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/mapped_frame.h"
#include "video/jpeg_filter.h"
#include "video/mjpeg_decoder.h"
#include "video/pacer.h"
#include "video/recolour.h"

namespace satin {
namespace {

constexpr const char* kQueue =
    "queue name=satin-queue leaky=downstream max-size-buffers=1 max-size-bytes=0 max-size-time=0";
constexpr const char* kDecode =
    "decodebin name=satin-decode caps=video/x-raw(ANY) expose-all-streams=false";

std::string describe(const CameraInput& camera) {
  // The queue comes before the decoder, so that a late frame costs nothing.
  return fmt::format("appsrc name=satin-source is-live=true format=time ! {}{}", kQueue,
                     camera.mode.encoding->is_jpeg() ? fmt::format(" ! {}", kMjpegDecoder) : "");
}

// The path is set as a property afterwards, so that it stays text.
std::string describe(const FileInput& /*file*/) {
  return fmt::format(
      "filesrc name=satin-source ! {} ! videoconvert ! videoflip method=automatic ! {}", kDecode,
      kQueue);
}

std::string describe(const PipelineInput& pipeline) {
  return fmt::format("{} ! {} ! {}", pipeline.description, kDecode, kQueue);
}

// A frame is only ever made smaller here. The outputs enlarge it and add the bars, which are then
// black whatever the range of the source.
std::string describe(const Input& input, const VideoFormat& format) {
  return fmt::format(
      "{} ! videoscale add-borders=false ! videoconvert dither=none ! "
      "video/x-raw,format=YUY2,width=[2,{},2],height=[1,{}],pixel-aspect-ratio=1/1 ! {} ! "
      "fakesink name=satin-sink sync=false async=false enable-last-sample=false",
      std::visit([](const auto& source) { return describe(source); }, input), format.width,
      format.height, EffectChain::description());
}

Fault::Kind kind_of_error(GstMessage* message) {
  g_autoptr(GError) error = nullptr;
  gst_message_parse_error(message, &error, nullptr);
  const auto is = [&](int code) { return g_error_matches(error, GST_RESOURCE_ERROR, code); };
  if (is(GST_RESOURCE_ERROR_BUSY)) return Fault::Kind::kBusy;
  if (is(GST_RESOURCE_ERROR_NOT_FOUND)) return Fault::Kind::kMissing;
  if (is(GST_RESOURCE_ERROR_NOT_AUTHORIZED)) return Fault::Kind::kForbidden;
  return Fault::Kind::kFailed;
}

GstCaps* caps_in(GstPadProbeInfo* probed) {
  GstCaps* caps = nullptr;
  if (GST_IS_EVENT(probed->data) && GST_EVENT_TYPE(probed->data) == GST_EVENT_CAPS) {
    gst_event_parse_caps(GST_PAD_PROBE_INFO_EVENT(probed), &caps);
  }
  return caps;
}

constexpr auto kBuffersAndEvents =
    static_cast<GstPadProbeType>(GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM);

/// A decoder takes anything, so a source that could make anything would pick at random.
void suggest_format(GstElement* decoder, const VideoFormat& format) {
  const std::string best = fmt::format(
      "video/x-raw,format=YUY2,width={},height={},framerate={}/1; video/x-raw,format=YUY2",
      format.width, format.height, format.fps);
  const auto type =
      static_cast<GstPadProbeType>(GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH);
  add_probe(decoder, "sink", type, [best](GstPad*, GstPadProbeInfo* probed) {
    GstQuery* query = GST_PAD_PROBE_INFO_QUERY(probed);
    GstCaps* offered = nullptr;
    if (GST_QUERY_TYPE(query) == GST_QUERY_CAPS) gst_query_parse_caps(query, &offered);
    if (!offered || gst_caps_is_any(offered)) return GST_PAD_PROBE_OK;
    const gst::Handle<GstCaps> wanted(gst_caps_from_string(best.c_str()));
    const gst::Handle<GstCaps> ranked(
        gst_caps_merge(gst_caps_intersect_full(wanted.get(), offered, GST_CAPS_INTERSECT_FIRST),
                       gst_caps_ref(offered)));
    gst_query_set_caps_result(query, ranked.get());
    return GST_PAD_PROBE_HANDLED;
  });
}

}  // namespace

Capture::Capture(const Input& input, const VideoFormat& format, EffectChain& effects,
                 FrameMeter& meter, Listener listener)
    : meter_(meter),
      listener_(std::move(listener)),
      pipeline_(describe(input, format), [this](GstMessage* message) { hear(message); }) {
  if (const auto* file = std::get_if<FileInput>(&input)) {
    g_object_set(pipeline_.element("satin-source").get(), "location", file->path.c_str(), nullptr);
  }

  if (std::holds_alternative<PipelineInput>(input)) {
    suggest_format(pipeline_.element("satin-decode").get(), format);
  }

  // Decoders may be in the description, or be chosen later.
  GstIterator* elements = gst_bin_iterate_recurse(GST_BIN(pipeline_.get()));
  const auto present = [](const GValue* item, gpointer self) {
    static_cast<Capture*>(self)->guard_decoder(GST_ELEMENT(g_value_get_object(item)));
  };
  gst_iterator_foreach(elements, present, this);
  gst_iterator_free(elements);
  const auto added =
      +[](GstBin*, GstBin*, GstElement* element, Capture* self) { self->guard_decoder(element); };
  g_signal_connect(pipeline_.get(), "deep-element-added", G_CALLBACK(added), this);

  pace_like_a_camera(pipeline_.element("satin-queue").get(), format.fps);
  watch_queue();
  effects.attach(pipeline_);
  watch_sink();
  pipeline_.play();
  if (const auto* camera = std::get_if<CameraInput>(&input)) {
    camera_.emplace(camera->device, camera->mode, pipeline_.element("satin-source"), meter_,
                    [this](const Fault& fault) { listener_.failed(fault, ""); });
  }
}

bool Capture::rewind() const {
  return gst_element_seek_simple(pipeline_.get(), GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0);
}

void Capture::hear(GstMessage* message) const {
  if (gst_message_has_name(message, kCorruptFrameMessage)) meter_.count_corrupt();
  if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_EOS) listener_.ended();
  if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR) {
    listener_.failed(Fault(kind_of_error(message), error_text(message)),
                     EffectChain::effect_behind(message));
  }
}

void Capture::guard_decoder(GstElement* element) {
  if (!GST_IS_VIDEO_DECODER(element)) return;
  gst_video_decoder_set_max_errors(GST_VIDEO_DECODER(element), -1);
  add_probe(
      element, "sink", kBuffersAndEvents,
      [this, filter = std::optional<JpegFilter>()](GstPad*, GstPadProbeInfo* probed) mutable {
        if (const GstCaps* caps = caps_in(probed)) {
          // Without a rate it is a file, read in blocks rather than frames.
          const GstStructure* type = gst_caps_get_structure(caps, 0);
          const bool is_mjpeg = gst_structure_has_name(type, "image/jpeg") &&
                                gst_structure_has_field(type, "framerate");
          filter = is_mjpeg ? std::optional(JpegFilter()) : std::nullopt;
        }
        GstMapInfo bytes;
        GstBuffer* buffer = GST_PAD_PROBE_INFO_BUFFER(probed);
        if (!filter || !GST_IS_BUFFER(buffer) || !gst_buffer_map(buffer, &bytes, GST_MAP_READ)) {
          return GST_PAD_PROBE_OK;
        }
        const bool is_sound = filter->accepts({bytes.data, bytes.size});
        gst_buffer_unmap(buffer, &bytes);
        if (!is_sound) meter_.count_corrupt();
        return is_sound ? GST_PAD_PROBE_OK : GST_PAD_PROBE_DROP;
      });
}

void Capture::watch_queue() {
  const gst::Handle<GstElement> queue = pipeline_.element("satin-queue");
  const auto overrun = +[](GstElement*, FrameMeter* meter) { meter->count_late(); };
  g_signal_connect(queue.get(), "overrun", G_CALLBACK(overrun), &meter_);

  add_probe(queue.get(), "sink", GST_PAD_PROBE_TYPE_BUFFER,
            [this](GstPad*, GstPadProbeInfo* probed) {
              const GstBuffer* buffer = GST_PAD_PROBE_INFO_BUFFER(probed);
              if (GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_CORRUPTED)) {
                meter_.count_corrupt();
                return GST_PAD_PROBE_DROP;
              }
              const std::scoped_lock lock(arrivals_mutex_);
              std::shift_right(arrivals_.begin(), arrivals_.end(), 1);
              arrivals_.front() = {buffer->pts, Clock::now()};
              return GST_PAD_PROBE_OK;
            });
}

void Capture::watch_sink() {
  add_probe(pipeline_.element("satin-sink").get(), "sink", kBuffersAndEvents,
            [this](GstPad*, GstPadProbeInfo* probed) {
              if (const GstCaps* caps = caps_in(probed)) {
                gst_video_info_from_caps(&info_, caps);
                recoloured_.reset();
                if (needs_recolouring(info_))
                  recoloured_.emplace(output_info(info_.width, info_.height));
              }
              if (GST_IS_BUFFER(probed->data)) deliver(GST_PAD_PROBE_INFO_BUFFER(probed));
              return GST_PAD_PROBE_OK;
            });
}

void Capture::deliver(GstBuffer* buffer) {
  gst::MappedFrame mapped(info_, buffer, GST_MAP_READ);
  if (!mapped) return meter_.count_corrupt();
  GstVideoFrame frame = *mapped.get();
  if (recoloured_) {
    recolour(frame, recoloured_->get());
    frame = recoloured_->get();
  }
  frame.info.colorimetry = output_info(info_.width, info_.height).colorimetry;
  if (listener_.frame(frame)) meter_.count_written(arrival_of(buffer), Clock::now());
}

Clock::time_point Capture::arrival_of(const GstBuffer* buffer) {
  const std::scoped_lock lock(arrivals_mutex_);
  const auto* found = std::ranges::find(arrivals_, buffer->pts, &Arrival::stamp);
  return (found == arrivals_.end() ? arrivals_.back() : *found).time;
}

}  // namespace satin
