#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "v4l2/modes.h"

namespace satin::v4l2 {

/// A camera that streams for as long as this lives. Everything throws std::system_error.
///
/// GStreamer's v4l2src would do, but in 1.22.0 it leaks a descriptor of the camera on every run.
class Stream {
 public:
  using Receiver = std::function<void(std::span<const std::uint8_t> bytes, bool is_damaged)>;

  Stream(const std::filesystem::path& path, const Mode& mode);

  /// What the driver made of the mode.
  [[nodiscard]] const v4l2_pix_format& format() const { return format_; }

  /// Lends the next frame to `receive`, if one comes in time.
  void read(std::chrono::milliseconds limit, const Receiver& receive);

 private:
  struct Unmap {
    void operator()(std::uint8_t* start) const;
    std::size_t length;
  };

  template <typename Argument>
  void require(unsigned long request, Argument& argument, const char* what) const;
  void set_mode(const Mode& mode);
  void map_buffers();

  std::filesystem::path path_;
  Device device_;
  v4l2_pix_format format_{};
  std::vector<std::unique_ptr<std::uint8_t, Unmap>> buffers_;
};

}  // namespace satin::v4l2
