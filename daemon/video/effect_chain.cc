#include "video/effect_chain.h"

#include <fmt/format.h>

#include <algorithm>

#include "satin/effects.h"

namespace satin {
namespace {

std::string element_name(const EffectInfo& effect) {
  return fmt::format("satin-{}", effect.name);
}

Json to_json(const GValue* value) {
  if (G_VALUE_HOLDS_STRING(value)) return g_value_get_string(value);
  if (G_VALUE_HOLDS_DOUBLE(value)) return g_value_get_double(value);
  if (G_VALUE_HOLDS_BOOLEAN(value)) return g_value_get_boolean(value) != FALSE;
  if (G_VALUE_HOLDS_INT(value)) return g_value_get_int(value);
  if (G_VALUE_HOLDS_UINT64(value)) return g_value_get_uint64(value);
  return nullptr;
}

Json stats_of(GstElement* element) {
  GstStructure* taken = nullptr;
  g_object_get(element, "stats", &taken, nullptr);
  const gst::Handle<GstStructure> stats(taken);
  Json fields = Json::object();
  for (int i = 0; i < gst_structure_n_fields(taken); ++i) {
    const char* field = gst_structure_nth_field_name(taken, i);
    std::string name = field;
    std::ranges::replace(name, '-', '_');
    fields[name] = to_json(gst_structure_get_value(taken, field));
  }
  return fields;
}

}  // namespace

std::string EffectChain::description() {
  std::vector<std::string> elements;
  for (const EffectInfo& effect : effects()) {
    elements.push_back(fmt::format("{} name={} qos=false", effect.element, element_name(effect)));
  }
  return fmt::to_string(fmt::join(elements, " ! "));
}

std::string EffectChain::effect_behind(GstMessage* message) {
  for (const EffectInfo& effect : effects()) {
    if (element_name(effect) == GST_MESSAGE_SRC_NAME(message)) return effect.name;
  }
  return "";
}

void EffectChain::attach(const Pipeline& pipeline) {
  const std::scoped_lock lock(mutex_);
  elements_.clear();
  for (const EffectInfo& effect : effects())
    elements_.push_back(pipeline.element(element_name(effect).c_str()));
  has_changed_ = true;
  // One thread carries a frame through them all, so here none of them is at work.
  add_probe(elements_.front().get(), "sink", GST_PAD_PROBE_TYPE_BUFFER,
            [this](GstPad*, GstPadProbeInfo*) {
              apply_changes();
              return GST_PAD_PROBE_OK;
            });
}

void EffectChain::configure(const Values& settings) {
  const std::scoped_lock lock(mutex_);
  settings_ = settings;
  has_changed_ = true;
}

void EffectChain::apply_changes() {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(has_changed_, false)) return;
  for (auto element = elements_.begin(); const EffectInfo& effect : effects()) {
    auto* object = G_OBJECT((element++)->get());
    for (const EffectInfo::Row& row : effect.rows) {
      const Json& value = settings_.at(fmt::format("{}.{}", effect.name, row.setting->key));
      gst_util_set_object_arg(object, row.setting->key, to_bare_text(value).c_str());
    }
    if (settings_.at("effects.enabled") == false)
      gst_util_set_object_arg(object, effect.amount_key, "0");
  }
}

void EffectChain::retrain() const {
  const std::scoped_lock lock(mutex_);
  for (const auto& element : elements_) {
    const guint signal = g_signal_lookup("retrain", G_OBJECT_TYPE(element.get()));
    if (signal != 0) g_signal_emit(element.get(), signal, 0);
  }
}

Json EffectChain::stats() const {
  const std::scoped_lock lock(mutex_);
  Json all = Json::object();
  for (std::size_t i = 0; i < elements_.size(); ++i)
    all[effects()[i].name] = stats_of(elements_[i].get());
  return all;
}

}  // namespace satin
