// What `satinsmooth` does to buffers: formats, sizes, strides and ownership.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/element.h"
#include "support/filtering.h"

namespace satin::test {
namespace {

constexpr const char* kProperties = "sigma-s=0.05";
constexpr SmoothSettings kSettings{.sigma_s = 0.05};

std::vector<std::uint8_t> bytes_of(const Buffer& buffer) {
  std::vector<std::uint8_t> bytes(gst_buffer_get_size(buffer.get()));
  gst_buffer_extract(buffer.get(), 0, bytes.data(), bytes.size());
  return bytes;
}

TEST(SmoothBuffers, EveryFormatHasItsLumaFilteredAndTheRestKept) {
  const Picture scene = make_scene(161, 91);
  const Picture expected = Stream{kSettings}.filter(scene);
  ASSERT_NE(expected, scene);
  Element element(kProperties);
  for (const PixelLayout& layout : kPixelLayouts) {
    element.negotiate(layout.format, 161, 91);
    const Buffer output = element.push(make_buffer(element.info(), scene));
    ASSERT_TRUE(output) << layout.name;
    EXPECT_TRUE(bytes_of(output) == bytes_of(make_buffer(element.info(), expected))) << layout.name;
  }
}

TEST(SmoothBuffers, RenegotiatesToAnySize) {
  Element element(kProperties);
  Stream stream{kSettings};
  for (const auto& [width, height] : {std::pair{1, 1}, {3, 2}, {8192, 1}, {1, 513}, {130, 97}}) {
    const Picture scene = make_scene(width, height);
    element.negotiate(PixelFormat::kUyvy, width, height);
    stream.smoother.cut();
    EXPECT_EQ(element.filter(scene), stream.filter(scene)) << width << 'x' << height;
  }
}

TEST(SmoothBuffers, RefusesASizePastTheLimitByName) {
  Element element;
  element.negotiate(PixelFormat::kGray8, 8193, 2);
  EXPECT_FALSE(element.push(make_buffer(element.info(), make_flat(8193, 2, 0))));
  EXPECT_THAT(element.take_error(), testing::HasSubstr("8192 x 8192"));
}

TEST(SmoothBuffers, WorksInPlaceWhereItMay) {
  Element element(kProperties);
  element.negotiate(PixelFormat::kNv12, 64, 48);
  Buffer input = make_buffer(element.info(), make_scene(64, 48));
  const GstMemory* memory = gst_buffer_peek_memory(input.get(), 0);
  EXPECT_EQ(gst_buffer_peek_memory(element.push(std::move(input)).get(), 0), memory);
}

TEST(SmoothBuffers, LeavesASharedBufferAloneAndKeepsItsMetadata) {
  const Picture scene = make_scene(64, 48);
  Element element(kProperties);
  element.negotiate(PixelFormat::kI420, 64, 48);
  const Buffer input = make_buffer(element.info(), scene);
  input->pts = 7 * GST_SECOND;
  input->duration = 40 * GST_MSECOND;
  gst_buffer_add_video_region_of_interest_meta(input.get(), "face", 1, 2, 3, 4);

  const Buffer output = element.push(Buffer(gst_buffer_ref(input.get())));
  EXPECT_EQ(luma_of_buffer(element.info(), input.get()), scene);
  EXPECT_TRUE(bytes_of(output) ==
              bytes_of(make_buffer(element.info(), Stream{kSettings}.filter(scene))));
  EXPECT_EQ(output->pts, input->pts);
  EXPECT_EQ(output->duration, input->duration);
  EXPECT_TRUE(gst_buffer_get_meta(output.get(), GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE));
}

TEST(SmoothBuffers, FollowsAVideoMetaWithPaddingAndOffsets) {
  const Picture scene = make_scene(75, 53);
  const Picture expected = Stream{kSettings}.filter(scene);
  Element element(kProperties);
  element.negotiate(PixelFormat::kI420, 75, 53);
  GstVideoInfo padded = element.info();
  GstVideoAlignment margins{.padding_top = 2,
                            .padding_bottom = 4,
                            .padding_left = 6,
                            .padding_right = 18,
                            .stride_align = {}};
  gst_video_info_align(&padded, &margins);
  const auto make_input = [&] {
    Buffer input = make_buffer(padded, scene);
    gst_buffer_add_video_meta_full(input.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_I420,
                                   75, 53, 3, padded.offset, padded.stride);
    return input;
  };

  EXPECT_TRUE(bytes_of(element.push(make_input())) == bytes_of(make_buffer(padded, expected)));
  const Buffer shared = make_input();
  const Buffer output = element.push(Buffer(gst_buffer_ref(shared.get())));
  EXPECT_EQ(luma_of_buffer(element.info(), output.get()), expected);
}

TEST(SmoothBuffers, FiltersAllOfAFrameThatIsStillToBeCropped) {
  const Picture scene = make_scene(80, 64);
  const GstVideoInfo whole = make_video_info(PixelFormat::kI420, 80, 64);
  const Buffer input = make_buffer(whole, scene);
  gst_buffer_add_video_meta(input.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_I420, 80, 64);
  GstVideoCropMeta* crop = gst_buffer_add_video_crop_meta(input.get());
  crop->width = 64;
  crop->height = 48;

  Element element(kProperties);
  element.negotiate(PixelFormat::kI420, 64, 48);
  const Buffer output = element.push(Buffer(gst_buffer_ref(input.get())));
  EXPECT_EQ(luma_of_buffer(whole, output.get()), Stream{kSettings}.filter(scene));
  EXPECT_EQ(luma_of_buffer(whole, input.get()), scene);
  EXPECT_TRUE(gst_buffer_get_meta(output.get(), GST_VIDEO_CROP_META_API_TYPE));
}

TEST(SmoothBuffers, ZeroStrengthPassesBuffersThrough) {
  const Picture scene = make_scene(64, 48);
  Element element("sigma-s=0.05 strength=0");
  element.negotiate(PixelFormat::kYuy2, 64, 48);
  const Buffer input = make_buffer(element.info(), scene);
  EXPECT_EQ(element.push(Buffer(gst_buffer_ref(input.get()))).get(), input.get());
  EXPECT_EQ(luma_of_buffer(element.info(), input.get()), scene);

  element.set("strength", "0.7");
  EXPECT_EQ(element.filter(scene), Stream{kSettings}.filter(scene));
}

}  // namespace
}  // namespace satin::test
