#pragma once

#include <utility>

#include <boost/asio/io_context.hpp>

#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "outputs/pipewire_output.h"
#include "protocol/json.h"
#include "service/backoff.h"

namespace satin {

/// Keeps every output up, and gives each frame to all of them. Only write_live() may be called off
/// the main thread.
class OutputSet {
 public:
  struct Demand {
    bool is_watched = false;
    Clock::time_point next_poll;
  };

  OutputSet(boost::asio::io_context& io, Wake wake) : io_(io), wake_(std::move(wake)) {}

  /// Outputs that stay are left running. One that an app is reading takes a new format only
  /// afterwards.
  void configure(const std::vector<std::string>& targets, const VideoFormat& format);

  /// Drops outputs that have failed, and tries again those that are due. A new one gets
  /// `placeholder()` at once, which also wakes a reader that was left waiting on it.
  Demand poll(Clock::time_point now, const std::function<const GstVideoFrame&()>& placeholder);

  /// Begins a new run of the camera. From now on only frames with the returned ticket get through.
  int next_ticket();

  /// False, with nothing written, if the ticket is out of date.
  bool write_live(int ticket, const GstVideoFrame& frame);

  /// Does nothing once the current run has given a frame.
  void write_placeholder(const GstVideoFrame& frame);

  /// Leaves nothing of a call for the next reader to see.
  void wipe(const GstVideoFrame& placeholder);

  [[nodiscard]] Json status() const;

 private:
  struct Slot {
    std::string target;
    std::unique_ptr<Output> output{};  // Changed under mutex_.
    bool is_watched = false;
    bool may_change_format = false;  // Once, after each call or change of settings.
    std::string problem{};
    Backoff backoff{};
    Clock::time_point opened{};
    Clock::time_point retry_at{};
  };

  std::unique_ptr<Output> open(const std::string& target);
  void try_open(Slot& slot, Clock::time_point now, const GstVideoFrame& placeholder);
  void close(Slot& slot);
  void fail(Slot& slot, const std::string& problem, Clock::time_point now);
  void write(const GstVideoFrame& frame);

  boost::asio::io_context& io_;
  Wake wake_;
  VideoFormat format_;
  std::optional<PipeWire> pipewire_;

  std::mutex mutex_;  // Held while a frame is written, and guards the rest.
  std::list<Slot> slots_;
  int ticket_ = 0;
  bool is_live_ = false;
  bool needs_wipe_ = false;
};

}  // namespace satin
