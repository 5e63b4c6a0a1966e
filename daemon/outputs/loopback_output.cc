#include "outputs/loopback_output.h"

#include <fmt/format.h>
#include <sys/file.h>

#include <fstream>
#include <mutex>

#include "outputs/loopback_readers.h"
#include "video/frame_fitter.h"
#include "video/owned_frame.h"
#include "video/v4l2_layout.h"

namespace satin {
namespace {

/// A module control. With it set, the format outlasts the device's last descriptor, and the device
/// looks like a camera even while nothing writes to it.
constexpr std::uint32_t kKeepFormat = V4L2_CID_USER_BASE | 0xF000;

bool is_format_kept(const v4l2::Device& device) {
  v4l2_control control{kKeepFormat, 0};
  return device.call(VIDIOC_G_CTRL, control) && control.value != 0;
}

void keep_format(const v4l2::Device& device, bool keep) {
  v4l2_control control{kKeepFormat, keep ? 1 : 0};
  device.call(VIDIOC_S_CTRL, control);
}

int buffer_count(const std::filesystem::path& path) {
  std::error_code gone;
  int count = 0;
  std::ifstream(v4l2::sysfs_folder(canonical(path, gone)) / "buffers") >> count;
  return std::max(count, 2);
}

v4l2::Device claim(const std::filesystem::path& path) {
  v4l2::Device device(path);
  if (!device.is_loopback())
    throw std::runtime_error(path.string() + " is not a v4l2loopback device");
  // Module 0.12 would let two writers interleave their frames.
  if (flock(device.fd(), LOCK_EX | LOCK_NB) != 0) {
    throw std::runtime_error("another satind holds " + path.string() +
                             "; run either the user or the system service");
  }
  if (!device.can(V4L2_CAP_VIDEO_OUTPUT) && !is_format_kept(device)) {
    throw std::runtime_error("another program is writing to " + path.string());
  }
  return device;
}

/// Asks for a format, and returns the one in force: a reader may have locked another.
v4l2_pix_format start_writing(const v4l2::Device& device, const VideoFormat& wanted,
                              std::uint32_t fourcc) {
  v4l2_format format{};
  format.type = V4L2_BUF_TYPE_VIDEO_OUTPUT;
  v4l2_pix_format& pixels = format.fmt.pix;
  pixels.width = wanted.width;
  pixels.height = wanted.height;
  pixels.pixelformat = fourcc;
  pixels.field = V4L2_FIELD_NONE;
  pixels.colorspace = V4L2_COLORSPACE_SRGB;
  pixels.ycbcr_enc = V4L2_YCBCR_ENC_601;
  pixels.quantization = V4L2_QUANTIZATION_LIM_RANGE;
  if (!device.call(VIDIOC_S_FMT, format) && !device.call(VIDIOC_G_FMT, format)) {
    throw_errno("cannot set the loopback's format");
  }

  v4l2_streamparm rate{};
  rate.type = V4L2_BUF_TYPE_VIDEO_OUTPUT;
  rate.parm.output.timeperframe = {1, static_cast<std::uint32_t>(wanted.fps)};
  device.call(VIDIOC_S_PARM, rate);
  // Without this, module 0.12 refuses the next writer. Module 0.15 refuses the call and needs none.
  device.call(VIDIOC_STREAMON, format.type);
  return pixels;
}

GstVideoInfo writable_layout(const v4l2_pix_format& pixels) {
  if (const auto info = to_video_info(pixels)) return *info;
  throw std::runtime_error(
      "the loopback is locked to a format that Satin cannot write; close the apps that have it "
      "open");
}

class LoopbackOutput final : public Output {
 public:
  LoopbackOutput(boost::asio::io_context& io, const std::filesystem::path& path,
                 const VideoFormat& format, Wake wake)
      : path_(path),
        fps_(format.fps),
        device_(claim(path)),
        pixels_(start_writing(*device_, format, V4L2_PIX_FMT_YUYV)),
        info_(writable_layout(pixels_)),
        readers_(io, *device_, path, std::move(wake)) {
    look_for_readers(Clock::now());  // Now, because reopening may empty the buffers.
  }

  [[nodiscard]] std::string describe() const override {
    return fmt::format("{}, {} {}x{}", path_.string(), GST_VIDEO_INFO_NAME(&info_), info_.width,
                       info_.height);
  }

  [[nodiscard]] bool has_format(const VideoFormat& format) const override {
    return pixels_.pixelformat == V4L2_PIX_FMT_YUYV &&
           format == VideoFormat{info_.width, info_.height, fps_};
  }

  State poll(Clock::time_point now) override try {
    const std::scoped_lock lock(mutex_);
    if (write_error_ != 0) {
      throw std::system_error(write_error_, std::generic_category(),
                              "cannot write to " + path_.string());
    }
    return look_for_readers(now);
  } catch (const std::runtime_error& error) {
    return {.failure = error.what()};
  }

  void write(const GstVideoFrame& frame) override {
    const void* bytes = frame.data[0];
    if (!has_same_layout(frame.info, info_)) {
      if (!fitted_) fitted_.emplace(info_);
      fitter_.fit(frame, fitted_->get());
      bytes = fitted_->bytes().data();
    }
    const std::scoped_lock lock(mutex_);
    if (device_ && ::write(device_->fd(), bytes, info_.size) < 0) write_error_ = errno;
  }

  void wipe(const GstVideoFrame& placeholder) override {
    for (int left = buffer_count(path_); left > 0; --left) write(placeholder);
  }

 private:
  State look_for_readers(Clock::time_point now) {
    State state = readers_.poll(*device_, now);
    if (!readers_.may_be_stuck() || now < next_reopening_) return state;
    next_reopening_ = now + std::chrono::seconds(1);
    reopen();
    return readers_.poll(*device_, now);
  }

  /// A reader does not notice. Without one, the module forgets the last.
  void reopen() {
    const bool is_kept = is_format_kept(*device_);
    keep_format(*device_, false);
    device_.reset();
    device_.emplace(claim(path_));
    start_writing(*device_, {info_.width, info_.height, fps_}, pixels_.pixelformat);
    keep_format(*device_, is_kept);
  }

  std::filesystem::path path_;
  int fps_;
  std::mutex mutex_;  // Guards device_ and write_error_.
  std::optional<v4l2::Device> device_;
  int write_error_ = 0;
  v4l2_pix_format pixels_;
  GstVideoInfo info_;
  LoopbackReaders readers_;
  Clock::time_point next_reopening_;
  FrameFitter fitter_;
  std::optional<OwnedFrame> fitted_;
};

}  // namespace

std::unique_ptr<Output> open_loopback(boost::asio::io_context& io,
                                      const std::filesystem::path& path, const VideoFormat& format,
                                      Wake wake) {
  return std::make_unique<LoopbackOutput>(io, path, format, std::move(wake));
}

}  // namespace satin
