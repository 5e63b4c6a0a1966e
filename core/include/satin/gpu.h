#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace satin {

class SmoothBackend;
struct StreamShape;

/// A device that can take over the filtering of frames. Any thread may use it, and any failure is a
/// std::runtime_error that names the cause.
class Gpu {
 public:
  Gpu() = default;
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  virtual ~Gpu() = default;

  virtual std::unique_ptr<SmoothBackend> make_backend(const StreamShape& shape) = 0;

  /// Host memory that the device reads and writes at full speed.
  virtual std::shared_ptr<std::uint8_t> allocate_pinned(std::size_t bytes) = 0;
};

/// May be slow.
using GpuOpener = std::function<std::shared_ptr<Gpu>()>;

}  // namespace satin
