#pragma once

#include <functional>
#include <memory>

#include "satin/frame.h"
#include "smooth/grid.h"
#include "smooth/luma_map.h"
#include "smooth/recipe.h"

namespace satin {

/// What stays the same from frame to frame.
struct StreamShape {
  PixelFormat format = PixelFormat::kGray8;
  Grid grid;
  int threads = 0;  ///< As the setting: 0 leaves it to the back end.

  bool operator==(const StreamShape&) const = default;
};

struct BackendInfo {
  const char* name;  ///< As the `backend` setting spells it.
  const char* simd;
  int threads = 1;
};

/// The per-frame filter: sample, map, reduce, blur, predict and apply. A back end carries nothing
/// from one frame to the next, so another can take over a stream at any frame.
class SmoothBackend {
 public:
  SmoothBackend() = default;
  SmoothBackend(const SmoothBackend&) = delete;
  SmoothBackend& operator=(const SmoothBackend&) = delete;
  virtual ~SmoothBackend() = default;

  [[nodiscard]] virtual BackendInfo info() const = 0;

  /// Filters, in place, a frame of the shape that the back end was made for. The `luma` map
  /// advances `peak` first. The result is within one code value of the reference back end's.
  virtual void smooth(const Frame& frame, const Recipe& recipe, PeakTracker& peak) = 0;
};

using MakeBackend = std::function<std::unique_ptr<SmoothBackend>(const StreamShape&)>;

}  // namespace satin
