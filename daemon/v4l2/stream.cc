#include "v4l2/stream.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>

#include <algorithm>

namespace satin::v4l2 {
namespace {

constexpr std::uint32_t kBuffers = 4;

v4l2_buffer capture_buffer(std::uint32_t index = 0) {
  v4l2_buffer buffer{};
  buffer.index = index;
  buffer.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
  buffer.memory = V4L2_MEMORY_MMAP;
  return buffer;
}

}  // namespace

void Stream::Unmap::operator()(std::uint8_t* start) const {
  munmap(start, length);
}

template <typename Argument>
void Stream::require(unsigned long request, Argument& argument, const char* what) const {
  if (!device_.call(request, argument))
    throw_errno(fmt::format("cannot {} {}", what, path_.string()));
}

Stream::Stream(const std::filesystem::path& path, const Mode& mode) : path_(path), device_(path) {
  set_mode(mode);
  map_buffers();
  int type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
  require(VIDIOC_STREAMON, type, "start");
}

void Stream::set_mode(const Mode& mode) {
  v4l2_format format{};
  format.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
  format.fmt.pix.width = mode.width;
  format.fmt.pix.height = mode.height;
  format.fmt.pix.pixelformat = mode.encoding->fourcc;
  require(VIDIOC_S_FMT, format, "set the mode of");
  format_ = format.fmt.pix;

  // A camera whose rate is fixed refuses this, and is none the worse.
  v4l2_streamparm rate{};
  rate.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
  rate.parm.capture.timeperframe = mode.frame_time;
  device_.call(VIDIOC_S_PARM, rate);
}

void Stream::map_buffers() {
  v4l2_requestbuffers request{};
  request.count = kBuffers;
  request.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
  request.memory = V4L2_MEMORY_MMAP;
  require(VIDIOC_REQBUFS, request, "get buffers from");
  for (std::uint32_t index = 0; index < request.count; ++index) {
    v4l2_buffer buffer = capture_buffer(index);
    require(VIDIOC_QUERYBUF, buffer, "get buffers from");
    void* start =
        mmap(nullptr, buffer.length, PROT_READ, MAP_SHARED, device_.fd(), buffer.m.offset);
    if (start == MAP_FAILED) throw_errno("cannot map the buffers of " + path_.string());
    buffers_.emplace_back(static_cast<std::uint8_t*>(start), Unmap{buffer.length});
    require(VIDIOC_QBUF, buffer, "give buffers to");
  }
}

void Stream::read(std::chrono::milliseconds limit, const Receiver& receive) {
  pollfd ready{device_.fd(), POLLIN, 0};
  if (poll(&ready, 1, static_cast<int>(limit.count())) <= 0) return;
  v4l2_buffer buffer = capture_buffer();
  if (!device_.call(VIDIOC_DQBUF, buffer)) {
    if (errno == EAGAIN && (ready.revents & (POLLERR | POLLHUP)) == 0) return;
    throw_errno("cannot read " + path_.string());
  }
  const auto& memory = buffers_.at(buffer.index);
  receive({memory.get(), std::min<std::size_t>(buffer.bytesused, memory.get_deleter().length)},
          (buffer.flags & V4L2_BUF_FLAG_ERROR) != 0);
  require(VIDIOC_QBUF, buffer, "read");
}

}  // namespace satin::v4l2
