#pragma once

#include <utility>

#include <boost/asio/posix/stream_descriptor.hpp>

#include <memory>

#include "outputs/output.h"
#include "v4l2/device.h"

namespace satin {

/// Tells whether an app is reading a loopback, as against probing it or merely holding it open.
///
/// Counting opens drifts, and misses a reader that was there before the daemon. So this looks at
/// what is true now: a streaming reader has buffers mapped, and one that uses read() shows in
/// inotify. Newer modules also report streaming readers, but that count has been seen to stick.
class LoopbackReaders {
 public:
  LoopbackReaders(boost::asio::io_context& io, const v4l2::Device& device,
                  const std::filesystem::path& path, Wake wake);

  Output::State poll(const v4l2::Device& device, Clock::time_point now);

  /// Module 0.12 leaves buffers marked as mapped until the device's last descriptor closes. While
  /// this is true, only closing and reopening the writer shows whether a reader is still there.
  [[nodiscard]] bool may_be_stuck() const { return may_be_stuck_; }

 private:
  void read_file_events(Clock::time_point now);
  void read_module_events(const v4l2::Device& device, Clock::time_point now);

  Wake wake_;
  boost::asio::posix::stream_descriptor inotify_;
  std::shared_ptr<bool> is_waiting_ = std::make_shared<bool>();  // The wait can outlive this.

  int opens_ = 0;  // Only decides how often to look.
  Clock::time_point expect_until_;
  Clock::time_point reading_until_;
  bool module_reports_ = false;
  bool may_be_stuck_ = false;
  bool module_reports_reader_ = false;
  Clock::time_point trust_module_until_;
};

}  // namespace satin
