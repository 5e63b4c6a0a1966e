#include "smooth_element.h"

#include <gst/video/gstvideofilter.h>

#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "common/liveness.h"
#include "pinned_allocator.h"
#include "properties.h"
#include "satin/cuda.h"
#include "satin/smoother.h"
#include "stream_timer.h"
#include "video_frames.h"
#include "writable_frames.h"

GST_DEBUG_CATEGORY_STATIC(satin_smooth_debug);  // NOLINT(*-non-const-global-variables)
#define GST_CAT_DEFAULT satin_smooth_debug

namespace satin::gst {
namespace {

struct SmoothState {
  std::mutex mutex;  // Guards these four; the streaming thread may read `smoother` without it.
  SmoothSettings settings;
  std::unique_ptr<Smoother> smoother;  // From start to stop.
  SmoothStats final_stats;
  Handle<GstAllocator> pinned;  // While frames go to a GPU.

  // The streaming thread's own.
  SmoothSettings frame_settings;
  std::optional<WritableFrames> writable_frames;
  StreamTimer timer;
  bool is_new_stream = true;
};

}  // namespace
}  // namespace satin::gst

struct SatinSmooth {
  GstVideoFilter parent;
  satin::gst::SmoothState* state;
};

struct SatinSmoothClass {
  GstVideoFilterClass parent;
};

G_DEFINE_TYPE(SatinSmooth, satin_smooth, GST_TYPE_VIDEO_FILTER)

namespace satin::gst {
namespace {

SmoothState& state_of(gpointer element) {
  return *static_cast<SatinSmooth*>(element)->state;
}

GstBaseTransformClass& parent_class() {
  return *GST_BASE_TRANSFORM_CLASS(satin_smooth_parent_class);
}

/// Turns what `action` throws into an element error, since no exception may cross into C.
template <typename Action>
bool succeeds(gpointer element, const Action& action) {
  try {
    action();
    return true;
  } catch (const std::exception& error) {
    GST_ELEMENT_ERROR(element, STREAM, FAILED, ("satinsmooth: %s", error.what()), (nullptr));
    return false;
  }
}

double to_milliseconds(Seconds time) {
  return time.count() * 1000;
}

GstStructure* to_structure(const SmoothStats& stats) {
  // clang-format off
  return gst_structure_new("satin-smooth-stats",
      "backend", G_TYPE_STRING, stats.backend,
      "fallback", G_TYPE_STRING, stats.fallback.c_str(),
      "simd", G_TYPE_STRING, stats.simd,
      "threads", G_TYPE_INT, stats.threads,
      "model", G_TYPE_STRING, name_of(stats.model),
      "trainings", G_TYPE_INT, stats.trainings,
      "psnr", G_TYPE_DOUBLE, stats.psnr.value_or(0),
      "ms-per-frame", G_TYPE_DOUBLE, to_milliseconds(stats.frame_time),
      "frames", G_TYPE_UINT64, guint64{stats.frames},
      nullptr);
  // clang-format on
}

void announce_training(GstElement* element, const TrainingReport& report) {
  // clang-format off
  GstStructure* details = gst_structure_new("satin-trained",
      "reason", G_TYPE_STRING, name_of(report.reason),
      "models", G_TYPE_INT, report.models,
      "replaced", G_TYPE_INT, report.replaced,
      "gain-db", G_TYPE_DOUBLE, report.gain,
      "ms", G_TYPE_DOUBLE, to_milliseconds(report.duration),
      nullptr);
  // clang-format on
  GST_INFO_OBJECT(element, "%" GST_PTR_FORMAT, static_cast<void*>(details));
  gst_element_post_message(element, gst_message_new_element(GST_OBJECT(element), details));
}

void set_property(GObject* object, guint id, const GValue* value, GParamSpec* /*spec*/) {
  SmoothState& state = state_of(object);
  const auto& setting = smooth_settings_table()[id - 1];
  const std::scoped_lock lock(state.mutex);
  setting.set(state.settings, from_gvalue(setting, value));
}

void get_property(GObject* object, guint id, GValue* value, GParamSpec* /*spec*/) {
  SmoothState& state = state_of(object);
  const std::scoped_lock lock(state.mutex);
  if (id > smooth_settings_table().size()) {
    g_value_take_boxed(value,
                       to_structure(state.smoother ? state.smoother->stats() : state.final_stats));
    return;
  }
  const auto& setting = smooth_settings_table()[id - 1];
  to_gvalue(setting, setting.get(state.settings), value);
}

void retrain(GstElement* element) {
  SmoothState& state = state_of(element);
  const std::scoped_lock lock(state.mutex);
  if (state.smoother) state.smoother->retrain();
}

gboolean start(GstBaseTransform* element) {
  return succeeds(element, [&] {
    SmoothState& state = state_of(element);
    const std::scoped_lock lock(state.mutex);
    state.smoother = std::make_unique<Smoother>(
        [element](const TrainingReport& report) {
          announce_training(GST_ELEMENT(element), report);
        },
        cuda::open_gpu);
    state.timer = {};
    state.is_new_stream = true;
  });
}

gboolean stop(GstBaseTransform* element) {
  SmoothState& state = state_of(element);
  state.writable_frames.reset();
  std::unique_ptr<Smoother>
      smoother;  // It may wait for its jobs, so it goes last, outside the lock.
  const std::scoped_lock lock(state.mutex);
  smoother.swap(state.smoother);
  state.pinned.reset();
  if (smoother) state.final_stats = smoother->stats();
  return TRUE;
}

gboolean set_info(GstVideoFilter* element, GstCaps* caps, GstVideoInfo* info, GstCaps* /*out_caps*/,
                  GstVideoInfo* /*out_info*/) {
  GST_DEBUG_OBJECT(element, "filtering %" GST_PTR_FORMAT, static_cast<void*>(caps));
  return succeeds(element, [&] {
    check_frame_size(info->width, info->height);
    state_of(element).writable_frames.emplace(*info, state_of(element).pinned.get());
    state_of(element).is_new_stream = true;
  });
}

gboolean sink_event(GstBaseTransform* element, GstEvent* event) {
  const GstEventType type = GST_EVENT_TYPE(event);
  if (type == GST_EVENT_FLUSH_STOP || type == GST_EVENT_STREAM_START) {
    SmoothState& state = state_of(element);
    state.timer = {};
    state.is_new_stream = true;
  }
  return parent_class().sink_event(element, event);
}

void before_transform(GstBaseTransform* element, GstBuffer* buffer) {
  const GstClockTime time =
      gst_segment_to_stream_time(&element->segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer));
  if (GST_CLOCK_TIME_IS_VALID(time)) gst_object_sync_values(GST_OBJECT(element), time);

  SmoothState& state = state_of(element);
  {
    const std::scoped_lock lock(state.mutex);
    state.frame_settings = state.settings;
  }
  gst_base_transform_set_passthrough(element, state.frame_settings.is_neutral());
}

GstFlowReturn prepare_output_buffer(GstBaseTransform* element, GstBuffer* input,
                                    GstBuffer** output) {
  SmoothState& state = state_of(element);
  if (state.writable_frames && !state.frame_settings.is_neutral()) {
    if (Handle<GstBuffer> copy = state.writable_frames->copy_if_shared(input)) {
      parent_class().copy_metadata(element, input, copy.get());
      *output = copy.release();
      return GST_FLOW_OK;
    }
  }
  return parent_class().prepare_output_buffer(element, input, output);
}

/// Nothing moves in the picture, so whatever describes it still holds.
gboolean transform_meta(GstBaseTransform* /*element*/, GstBuffer* /*output*/, GstMeta* /*meta*/,
                        GstBuffer* /*input*/) {
  return TRUE;
}

gboolean propose_allocation(GstBaseTransform* element, GstQuery* decided, GstQuery* query) {
  const gboolean answered = parent_class().propose_allocation(element, decided, query);
  SmoothState& state = state_of(element);
  const std::scoped_lock lock(state.mutex);
  if (!state.pinned) return answered;
  offer_allocator(query, state.pinned.get());
  return TRUE;
}

/// When frames move to or from a GPU, has upstream ask for its memory again.
void follow_gpu(GstVideoFilter* element) {
  SmoothState& state = state_of(element);
  const std::shared_ptr<Gpu> gpu = state.smoother->gpu();
  if ((gpu != nullptr) == (state.pinned != nullptr)) return;
  GST_INFO_OBJECT(element, "filtering on the %s", gpu ? "GPU" : "CPU");
  {
    const std::scoped_lock lock(state.mutex);
    state.pinned = gpu ? make_pinned_allocator(gpu) : nullptr;
  }
  state.writable_frames.emplace(element->in_info, state.pinned.get());
  gst_base_transform_reconfigure_sink(GST_BASE_TRANSFORM(element));
}

GstFlowReturn transform_frame_ip(GstVideoFilter* element, GstVideoFrame* frame) {
  SmoothState& state = state_of(element);
  if (std::exchange(state.is_new_stream, false)) {
    const bool live = is_upstream_live(GST_BASE_TRANSFORM_SINK_PAD(element));
    GST_DEBUG_OBJECT(element, "the stream is %s", live ? "live" : "not live");
    state.smoother->set_live(live);
    state.smoother->cut();
  }
  const bool done = succeeds(element, [&] {
    state.smoother->process(view_of(*frame), state.frame_settings, state.timer.advance(*frame));
    follow_gpu(element);
  });
  return done ? GST_FLOW_OK : GST_FLOW_ERROR;
}

void finalize(GObject* object) {
  delete &state_of(object);
  G_OBJECT_CLASS(satin_smooth_parent_class)->finalize(object);
}

void init_object_class(GObjectClass* object_class) {
  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;

  const guint stats_id = install_properties(object_class, smooth_settings_table());
  g_object_class_install_property(
      object_class, stats_id,
      g_param_spec_boxed("stats", "Statistics",
                         "Back end, SIMD target, model state, PSNR against the exact filter in dB "
                         "(0 until measured) and time per frame",
                         GST_TYPE_STRUCTURE,
                         static_cast<GParamFlags>(G_PARAM_READABLE | G_PARAM_STATIC_STRINGS)));
  g_signal_new_class_handler("retrain", G_OBJECT_CLASS_TYPE(object_class),
                             static_cast<GSignalFlags>(G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION),
                             G_CALLBACK(retrain), nullptr, nullptr, nullptr, G_TYPE_NONE, 0);
}

void init_element_class(GstElementClass* element_class) {
  gst_element_class_set_static_metadata(
      element_class, "Satin smoothing", "Filter/Effect/Video",
      "Smooths skin and noise but keeps edges: a bilateral filter, predicted by an SVR that is "
      "trained on the stream's first frame",
      "The Satin authors");
  const Handle<GstCaps> caps = make_video_caps();
  gst_element_class_add_pad_template(
      element_class, gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps.get()));
  gst_element_class_add_pad_template(
      element_class, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps.get()));
}

void init_filter_class(GstVideoFilterClass* filter_class) {
  filter_class->set_info = set_info;
  filter_class->transform_frame_ip = transform_frame_ip;

  GstBaseTransformClass* transform_class = GST_BASE_TRANSFORM_CLASS(filter_class);
  transform_class->start = start;
  transform_class->stop = stop;
  transform_class->sink_event = sink_event;
  transform_class->before_transform = before_transform;
  transform_class->prepare_output_buffer = prepare_output_buffer;
  transform_class->propose_allocation = propose_allocation;
  transform_class->transform_meta = transform_meta;
  transform_class->transform_ip_on_passthrough = FALSE;
}

}  // namespace
}  // namespace satin::gst

static void satin_smooth_class_init(SatinSmoothClass* klass) {
  GST_DEBUG_CATEGORY_INIT(satin_smooth_debug, "satinsmooth", 0, "Satin smoothing");
  satin::gst::init_object_class(G_OBJECT_CLASS(klass));
  satin::gst::init_element_class(GST_ELEMENT_CLASS(klass));
  satin::gst::init_filter_class(GST_VIDEO_FILTER_CLASS(klass));
}

static void satin_smooth_init(SatinSmooth* self) {
  self->state = new satin::gst::SmoothState;
}
