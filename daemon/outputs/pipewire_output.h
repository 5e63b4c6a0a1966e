#pragma once

#include <memory>

#include "outputs/output.h"
#include "v4l2/modes.h"

struct pw_context;
struct pw_thread_loop;

namespace satin {

/// PipeWire's thread and modules. They outlast connections, which keeps each retry cheap.
class PipeWire {
 public:
  PipeWire();
  PipeWire(const PipeWire&) = delete;
  PipeWire& operator=(const PipeWire&) = delete;
  ~PipeWire();

  /// A camera node, which must not outlive this.
  std::unique_ptr<Output> open_camera(const VideoFormat& format, Wake wake);

 private:
  std::unique_ptr<pw_thread_loop, void (*)(pw_thread_loop*)> loop_;
  std::unique_ptr<pw_context, void (*)(pw_context*)> context_;
};

}  // namespace satin
