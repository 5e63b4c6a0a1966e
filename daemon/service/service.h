#pragma once

#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

#include <atomic>

#include "outputs/output_set.h"
#include "service/control_server.h"
#include "service/feed.h"
#include "settings/settings_store.h"
#include "video/placeholder.h"

namespace satin {

/// Ties the settings, the camera and the outputs together, on the thread that runs `io`.
class Service {
 public:
  Service(boost::asio::io_context& io, SettingsStore& settings, ControlServer& control);
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  ~Service();

  /// Puts the store's values into effect, and tells subscribers. Returns those that had changed.
  Values apply_settings();

  /// A bad file is logged, and leaves the running settings alone.
  void reload();

  /// False if no frames are flowing to train on.
  [[nodiscard]] bool retrain() const;

  /// If the camera is lost, stops waiting for that very one.
  void look_for_camera() { feed_.look_for_camera(); }

  [[nodiscard]] Json status() const;

 private:
  void wake();
  void update();
  void show_placeholder(Clock::time_point now);
  void publish_status(Clock::time_point now);
  void pet_watchdog(Clock::time_point now);

  boost::asio::io_context& io_;
  SettingsStore& settings_;
  ControlServer& control_;
  Values applied_;
  VideoFormat format_;
  std::string reload_problem_;
  bool is_watched_ = false;

  boost::asio::steady_timer timer_;
  std::atomic<bool> is_waking_ = false;
  Clock::time_point next_placeholder_;
  Clock::time_point next_status_;
  Clock::time_point next_watchdog_;
  std::string headline_;

  Placeholder starting_picture_;
  Placeholder fault_picture_;
  OutputSet outputs_;
  Feed feed_;
};

}  // namespace satin
