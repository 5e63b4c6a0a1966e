#include "outputs/loopback_readers.h"

#include <sys/inotify.h>

#include <cstring>

namespace satin {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t kUsageEvent = V4L2_EVENT_PRIVATE_START + 0x08E00001;  // From 0.13 on.

// Long enough for a reader at one frame a second.
constexpr auto kReadLasts = 1200ms;
constexpr auto kReportLasts = 3s;
constexpr auto kOpenToReading = 2s;
// The count of opens can stay too high for good, so it must not cost much.
constexpr auto kPatienceWithAHolder = 125ms;

int make_inotify(const std::filesystem::path& path) {
  const int inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  if (inotify < 0) throw_errno("cannot watch " + path.string());
  return inotify;
}

std::optional<bool> has_mapped_buffers(const v4l2::Device& device) {
  v4l2_buffer buffer{};
  buffer.type = V4L2_BUF_TYPE_VIDEO_OUTPUT;
  buffer.memory = V4L2_MEMORY_MMAP;
  if (!device.call(VIDIOC_QUERYBUF, buffer)) return std::nullopt;
  return (buffer.flags & V4L2_BUF_FLAG_MAPPED) != 0;
}

}  // namespace

LoopbackReaders::LoopbackReaders(boost::asio::io_context& io, const v4l2::Device& device,
                                 const std::filesystem::path& path, Wake wake)
    : wake_(std::move(wake)), inotify_(io, make_inotify(path)) {
  if (inotify_add_watch(inotify_.native_handle(), path.c_str(), IN_OPEN | IN_CLOSE | IN_ACCESS) <
      0) {
    throw_errno("cannot watch " + path.string());
  }
  v4l2_event_subscription subscription{};
  subscription.type = kUsageEvent;
  subscription.flags = V4L2_EVENT_SUB_FL_SEND_INITIAL;
  module_reports_ = device.call(VIDIOC_SUBSCRIBE_EVENT, subscription);
}

Output::State LoopbackReaders::poll(const v4l2::Device& device, Clock::time_point now) {
  read_file_events(now);
  read_module_events(device, now);
  const std::optional<bool> mapped = has_mapped_buffers(device);
  may_be_stuck_ = mapped == true && !module_reports_;
  const bool reported = module_reports_reader_ && (!mapped || now < trust_module_until_);
  Output::State state{.is_watched = mapped.value_or(false) || reported || reading_until_ > now};
  if (opens_ > 0) state.patience = kPatienceWithAHolder;
  if (expect_until_ > now) state.patience = Output::kShortestPatience;

  if (!state.is_watched && now >= expect_until_ && !std::exchange(*is_waiting_, true)) {
    inotify_.async_wait(boost::asio::posix::descriptor_base::wait_read,
                        [is_waiting = is_waiting_, wake = wake_](boost::system::error_code error) {
                          *is_waiting = false;
                          if (!error) wake();
                        });
  }
  return state;
}

void LoopbackReaders::read_file_events(Clock::time_point now) {
  // Events about a file carry no name, so each is of one size.
  for (inotify_event event{}; read(inotify_.native_handle(), &event, sizeof event) > 0;) {
    if ((event.mask & IN_ACCESS) != 0) reading_until_ = now + kReadLasts;
    if ((event.mask & IN_CLOSE) != 0) opens_ = std::max(opens_ - 1, 0);
    if ((event.mask & IN_OPEN) != 0) {
      ++opens_;
      expect_until_ = now + kOpenToReading;
    }
  }
}

void LoopbackReaders::read_module_events(const v4l2::Device& device, Clock::time_point now) {
  for (v4l2_event event{}; device.call(VIDIOC_DQEVENT, event);) {
    std::int32_t readers = 0;
    std::memcpy(&readers, &event.u, sizeof readers);
    module_reports_reader_ = readers > 0;
    trust_module_until_ = now + kReportLasts;
  }
}

}  // namespace satin
