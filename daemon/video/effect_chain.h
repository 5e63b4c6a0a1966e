#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "settings/keys.h"
#include "video/gstreamer.h"

namespace satin {

/// The elements of every effect, and their settings. It outlives the pipelines that they are in.
/// Any thread may use it.
class EffectChain {
 public:
  /// The part of a pipeline description that holds the elements.
  static std::string description();

  /// The effect that posted a message, or an empty string.
  static std::string effect_behind(GstMessage* message);

  /// Takes charge of the elements of a new pipeline.
  void attach(const Pipeline& pipeline);

  /// All of it takes hold at once, between two frames.
  void configure(const Values& settings);

  void retrain() const;

  /// Each effect's `stats` property, by its name.
  [[nodiscard]] Json stats() const;

 private:
  void apply_changes();

  mutable std::mutex mutex_;
  Values settings_;
  bool has_changed_ = false;
  std::vector<gst::Handle<GstElement>> elements_;  // In the order of effects().
};

}  // namespace satin
