// Choosing a camera, its mode and its controls, without devices.

#include "v4l2/cameras.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "v4l2/controls.h"

namespace satin::v4l2 {
namespace {

using testing::ElementsAre;

Mode mode(std::uint32_t fourcc, int width, int height, double fps) {
  return {find_encoding(fourcc), width, height, {1000, static_cast<std::uint32_t>(fps * 1000)}};
}

Mode raw(int width, int height, double fps) {
  return mode(V4L2_PIX_FMT_YUYV, width, height, fps);
}

Mode jpeg(int width, int height, double fps) {
  return mode(V4L2_PIX_FMT_MJPEG, width, height, fps);
}

std::string choice(const std::vector<Mode>& modes) {
  return choose_mode(modes, {1280, 720, 30}).describe();
}

TEST(Modes, TakesMjpegWhereOnlyThatIsFastEnough) {
  EXPECT_EQ(choice({raw(640, 480, 30), raw(1280, 720, 10), jpeg(1920, 1080, 30),
                    jpeg(1280, 720, 60), jpeg(1280, 720, 30)}),
            "MJPEG 1280x720 at 30 fps");
}

TEST(Modes, PrefersRawWhereItIsAsGood) {
  EXPECT_EQ(
      choice({jpeg(1280, 720, 30), mode(V4L2_PIX_FMT_NV12, 1280, 720, 30), raw(1280, 720, 30)}),
      "YUY2 1280x720 at 30 fps");
}

TEST(Modes, WeighsSizeAgainstRate) {
  EXPECT_EQ(choice({raw(3840, 2160, 2), raw(1280, 720, 10), raw(640, 480, 30)}),
            "YUY2 640x480 at 30 fps");
  EXPECT_EQ(choice({raw(1280, 720, 25), raw(640, 480, 30)}), "YUY2 1280x720 at 25 fps");
  EXPECT_EQ(choice({raw(1920, 1080, 30), raw(1280, 720, 29.97)}), "YUY2 1280x720 at 29.97 fps");
}

TEST(Modes, PrefersTheWantedShapeAndColour) {
  EXPECT_EQ(choice({jpeg(1280, 960, 30), jpeg(1920, 1080, 30)}), "MJPEG 1920x1080 at 30 fps");
  EXPECT_EQ(choice({mode(V4L2_PIX_FMT_GREY, 1280, 720, 30), raw(640, 360, 30)}),
            "YUY2 640x360 at 30 fps");
}

CameraList laptop() {
  const Mode grey = mode(V4L2_PIX_FMT_GREY, 640, 360, 30);
  return {.cameras = {{"/dev/video0",
                       "OBS Virtual Camera",
                       "platform:v4l2loopback-000",
                       true,
                       {raw(1280, 720, 30)}},
                      {"/dev/video1", "Lid: IR Camera", "usb-1", false, {raw(340, 340, 30)}},
                      {"/dev/video2", "Lid Camera", "usb-1", false, {grey}},
                      {"/dev/video4", "Lid Camera", "usb-1", false, {jpeg(1280, 720, 30)}},
                      {"/dev/video6", "Desk Cam", "usb-2", false, {jpeg(1280, 720, 30)}},
                      {"/dev/video8", "Desk Cam", "usb-3", false, {jpeg(1280, 720, 30)}}},
          .forbidden = {}};
}

std::string path_of(const Camera* camera) {
  return camera ? camera->path.string() : "none";
}

TEST(Cameras, AutoTakesTheFirstRealColourCamera) {
  CameraList list = laptop();
  EXPECT_EQ(path_of(list.find("auto")), "/dev/video4");
  list.cameras.resize(3);
  EXPECT_EQ(path_of(list.find("auto")), "none");
}

TEST(Cameras, AreFoundByPathNameOrPartOfIt) {
  const CameraList list = laptop();
  EXPECT_EQ(path_of(list.find("/dev/video2")), "/dev/video2");
  EXPECT_EQ(path_of(list.find("Lid Camera")), "/dev/video4");
  EXPECT_EQ(path_of(list.find("lid")), "/dev/video4");
  EXPECT_EQ(path_of(list.find("obs")), "/dev/video0");
  EXPECT_EQ(path_of(list.find(list.label_of(list.cameras[5]))), "/dev/video8");
  EXPECT_EQ(path_of(list.find("nothing")), "none");
  EXPECT_THROW(static_cast<void>(list.find("desk")), std::invalid_argument);
}

TEST(Cameras, AreFoundAgainAfterAReplugButNeverSwapped) {
  CameraList list = laptop();
  const Camera lid = list.cameras[3];
  const Camera desk = list.cameras[5];
  list.cameras[3].path = "/dev/video9";
  list.cameras[3].bus = "usb-7";
  list.cameras.pop_back();
  EXPECT_EQ(path_of(list.find_again(lid, false)), "/dev/video9");
  EXPECT_EQ(path_of(list.find_again(desk, true)), "none");
}

/// As a UVC webcam: a manual control is refused while its automatic one is on. It has no focus.
struct Webcam : ControlPanel {
  [[nodiscard]] std::optional<Range> range(std::uint32_t id) const override {
    return ranges.contains(id) ? std::optional(ranges.at(id)) : std::nullopt;
  }

  [[nodiscard]] std::optional<int> get(std::uint32_t id) const override {
    return values.contains(id) ? std::optional(values.at(id)) : std::nullopt;
  }

  bool set(std::uint32_t id, int value) override {
    const bool is_automatic =
        (id == V4L2_CID_EXPOSURE_ABSOLUTE &&
         values[V4L2_CID_EXPOSURE_AUTO] != V4L2_EXPOSURE_MANUAL) ||
        (id == V4L2_CID_WHITE_BALANCE_TEMPERATURE && values[V4L2_CID_AUTO_WHITE_BALANCE] != 0);
    if (!ranges.contains(id) || is_automatic || value < ranges.at(id).min ||
        value > ranges.at(id).max)
      return false;
    values[id] = value;
    return true;
  }

  std::map<std::uint32_t, Range> ranges{{V4L2_CID_EXPOSURE_AUTO, {1, 3}},
                                        {V4L2_CID_EXPOSURE_ABSOLUTE, {3, 2047}},
                                        {V4L2_CID_AUTO_WHITE_BALANCE, {0, 1}},
                                        {V4L2_CID_WHITE_BALANCE_TEMPERATURE, {2800, 6500}},
                                        {V4L2_CID_POWER_LINE_FREQUENCY, {0, 2}}};
  std::map<std::uint32_t, int> values{{V4L2_CID_EXPOSURE_AUTO, 3},
                                      {V4L2_CID_AUTO_WHITE_BALANCE, 1},
                                      {V4L2_CID_POWER_LINE_FREQUENCY, 2}};
};

Values with_defaults(Values values) {
  for (const Key& key : all_keys()) values.emplace(key.name, key.default_value);
  return values;
}

TEST(Controls, DefaultsTouchNothing) {
  Webcam webcam;
  webcam.values[V4L2_CID_EXPOSURE_AUTO] = V4L2_EXPOSURE_MANUAL;
  const auto before = webcam.values;
  EXPECT_THAT(ControlKeeper().apply(with_defaults({}), webcam), ElementsAre());
  EXPECT_EQ(webcam.values, before);
}

TEST(Controls, ANumberSwitchesToManualAndDefaultSwitchesBack) {
  Webcam webcam;
  ControlKeeper keeper;
  const Values manual = with_defaults(
      {{"camera.exposure", 100}, {"camera.white-balance", 3200}, {"camera.anti-flicker", "50hz"}});
  EXPECT_THAT(keeper.apply(manual, webcam), ElementsAre());
  EXPECT_EQ(webcam.values[V4L2_CID_EXPOSURE_ABSOLUTE], 100);
  EXPECT_EQ(webcam.values[V4L2_CID_WHITE_BALANCE_TEMPERATURE], 3200);
  EXPECT_EQ(webcam.values[V4L2_CID_POWER_LINE_FREQUENCY], V4L2_CID_POWER_LINE_FREQUENCY_50HZ);

  EXPECT_THAT(keeper.apply(with_defaults({{"camera.exposure", "auto"}}), webcam), ElementsAre());
  EXPECT_EQ(webcam.values[V4L2_CID_EXPOSURE_AUTO], V4L2_EXPOSURE_APERTURE_PRIORITY);
  EXPECT_EQ(webcam.values[V4L2_CID_AUTO_WHITE_BALANCE], 1);
  EXPECT_EQ(webcam.values[V4L2_CID_POWER_LINE_FREQUENCY], V4L2_CID_POWER_LINE_FREQUENCY_60HZ);
}

TEST(Controls, SaysWhatTheCameraCannotDo) {
  Webcam webcam;
  EXPECT_THAT(ControlKeeper().apply(
                  with_defaults({{"camera.exposure", 5000}, {"camera.focus", 10}}), webcam),
              ElementsAre("camera.exposure is 5000: this camera takes 3 to 2047, so it is at 2047",
                          "camera.focus is 10: this camera does not support that"));
}

}  // namespace
}  // namespace satin::v4l2
