// How `satinsmooth` behaves in a stream: properties, messages, events and threads.

#include <gmock/gmock.h>
#include <gst/controller/controller.h>
#include <gtest/gtest.h>

#include <thread>

#include "smooth/training/untrained.h"
#include "support/element.h"
#include "support/filtering.h"

namespace satin::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SmoothStream : public testing::Test {
 protected:
  SmoothStream() { element.negotiate(PixelFormat::kI420, scene.width(), scene.height()); }

  std::vector<std::string> training_reasons() {
    std::vector<std::string> reasons;
    for (const Message& message : element.take_messages(GST_MESSAGE_ELEMENT)) {
      EXPECT_TRUE(gst_message_has_name(message.get(), "satin-trained"));
      reasons.emplace_back(
          gst_structure_get_string(gst_message_get_structure(message.get()), "reason"));
    }
    return reasons;
  }

  [[nodiscard]] std::string stat(const char* field) const {
    return gst_structure_get_string(element.stats().get(), field);
  }

  Picture scene = make_scene(128, 96);
  Element element{"sigma-s=0.05"};
  Stream twin{{.sigma_s = 0.05}};
};

TEST_F(SmoothStream, HasAControllablePropertyForEachSetting) {
  for (const auto& setting : smooth_settings_table()) {
    const GParamSpec* spec =
        g_object_class_find_property(G_OBJECT_GET_CLASS(element.get()), setting.key);
    ASSERT_TRUE(spec) << setting.key;
    EXPECT_TRUE(spec->flags & GST_PARAM_CONTROLLABLE);
    EXPECT_TRUE(spec->flags & GST_PARAM_MUTABLE_PLAYING);
  }
  element.set("features", "powers");
  double sigma_r = 0;
  int features = 0;
  int exponent = 0;
  g_object_get(element.get(), "sigma-r", &sigma_r, "features", &features, "exponent", &exponent,
               nullptr);
  EXPECT_EQ(std::tuple(sigma_r, features, exponent), std::tuple(0.10, 1, 4));
}

TEST_F(SmoothStream, AChangeShowsOnTheNextFrameWithoutTraining) {
  EXPECT_EQ(element.filter(scene), twin.filter(scene));
  element.set("sigma-r", "0.2");
  element.set("sigma-map", "uniform");
  twin.settings.sigma_r = 0.2;
  twin.settings.sigma_map = SigmaMap::kUniform;
  EXPECT_EQ(element.filter(scene), twin.filter(scene));
  EXPECT_THAT(training_reasons(), ElementsAre("first-frame"));
}

TEST_F(SmoothStream, FollowsAControlSourceOutOfPassthrough) {
  GstControlSource* source = gst_interpolation_control_source_new();
  g_object_set(source, "mode", GST_INTERPOLATION_MODE_LINEAR, nullptr);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source), 0, 0);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source), GST_SECOND / 30, 1);
  gst_object_add_control_binding(
      GST_OBJECT(element.get()),
      gst_direct_control_binding_new(GST_OBJECT(element.get()), "strength", source));
  gst_object_unref(source);

  twin.settings.strength = 1;
  EXPECT_EQ(element.filter(scene), scene);
  EXPECT_EQ(element.filter(scene), twin.filter(scene));
}

TEST_F(SmoothStream, AnnouncesEachTraining) {
  element.filter(scene);
  g_signal_emit_by_name(element.get(), "retrain");
  element.filter(scene);
  element.set("sigma-s", "0.02");
  element.filter(scene);
  EXPECT_THAT(training_reasons(), ElementsAre("first-frame", "requested", "sigma-s"));
}

TEST_F(SmoothStream, ReportsStatsEvenAfterStopping) {
  EXPECT_EQ(stat("model"), "untrained");
  element.filter(scene);
  gst_element_set_state(element.get(), GST_STATE_NULL);

  EXPECT_EQ(stat("model"), "trained");
  EXPECT_EQ(stat("backend"), "cpu");
  double psnr = 0;
  guint64 frames = 0;
  gst_structure_get(element.stats().get(), "psnr", G_TYPE_DOUBLE, &psnr, "frames", G_TYPE_UINT64,
                    &frames, nullptr);
  EXPECT_THAT(psnr, testing::AllOf(testing::Gt(49), testing::Lt(60)));
  EXPECT_EQ(frames, 1);
}

TEST_F(SmoothStream, DoesNotWaitForTrainingWhenLive) {
  gst_harness_set_live(element.harness(), TRUE);
  EXPECT_EQ(element.filter(scene), filtered(scene, twin.settings, untrained_bank({})));
  EXPECT_EQ(stat("model"), "training");
}

TEST_F(SmoothStream, ASeekKeepsTheModelsAndForgetsThePeak) {
  const Picture room = relit(scene, 0.5);
  const Picture first = element.filter(room);
  const Picture with_lamp =
      Picture(room).paint([&](int x, int y) { return x < 30 ? 255 : room.luma(x, y); });
  for (int frame = 0; frame < 20; ++frame) element.filter(with_lamp);
  ASSERT_NE(element.filter(room), first);

  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  gst_harness_push_event(element.harness(), gst_event_new_flush_start());
  gst_harness_push_event(element.harness(), gst_event_new_flush_stop(TRUE));
  gst_harness_push_event(element.harness(), gst_event_new_segment(&segment));
  EXPECT_EQ(element.filter(room), first);
  EXPECT_THAT(training_reasons(), ElementsAre("first-frame"));
}

TEST_F(SmoothStream, DropsFramesThatAreLate) {
  element.filter(scene);
  gst_harness_push_upstream_event(
      element.harness(), gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 1, 50 * GST_MSECOND, 0));
  EXPECT_FALSE(element.push(make_buffer(element.info(), scene)));
  EXPECT_EQ(element.take_messages(GST_MESSAGE_QOS).size(), 1);
  for (int frame = 0; frame < 2; ++frame) element.push(make_buffer(element.info(), scene));
  EXPECT_TRUE(element.push(make_buffer(element.info(), scene)));
}

TEST_F(SmoothStream, AnExplicitCudaBackEndIsAnErrorThatNamesIt) {
  element.set("backend", "cuda");
  EXPECT_FALSE(element.push(make_buffer(element.info(), scene)));
  EXPECT_THAT(element.take_error(), HasSubstr("CUDA"));
}

TEST_F(SmoothStream, InstancesDoNotDisturbEachOther) {
  Element other("sigma-s=0.08 features=powers threads=3");
  other.negotiate(PixelFormat::kBgra, scene.width(), scene.height());
  Stream other_twin{{.sigma_s = 0.08, .features = FeatureSet::kPowers}};
  const auto run = [this](Element& instance, Stream& expected) {
    for (int frame = 0; frame < 25; ++frame)
      EXPECT_EQ(instance.filter(scene), expected.filter(scene));
  };
  const std::jthread thread([&] { run(other, other_twin); });
  run(element, twin);
}

TEST_F(SmoothStream, CanBeTunedFromAnotherThread) {
  gst_harness_set_live(element.harness(), TRUE);
  const std::jthread tuner([this](const std::stop_token& stop) {
    for (int turn = 0; !stop.stop_requested(); ++turn) {
      g_object_set(element.get(), "sigma-s", 0.02 + turn % 5 * 0.01, "sigma-r",
                   0.02 + turn % 7 * 0.04, "features", turn / 50 % 2, "threads", turn % 3, nullptr);
      g_signal_emit_by_name(element.get(), "retrain");
      EXPECT_NE(stat("model"), "");
    }
  });
  for (int frame = 0; frame < 100; ++frame) {
    EXPECT_LT(difference(element.filter(scene), scene).mean, 10);
  }
}

}  // namespace
}  // namespace satin::test
