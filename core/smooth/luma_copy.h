#pragma once

#include <optional>

#include "satin/frame.h"
#include "smooth/cpu/pixel_kernels.h"
#include "smooth/cpu/rows.h"

namespace satin {

/// A frame's luma, kept for background work after the frame has moved on.
class LumaCopy {
 public:
  /// Allocates only when the size changes.
  void take(const Frame& frame) {
    if (frame.width != picture_.width || frame.height != picture_.height) {
      picture_ = {};
      rows_.emplace(frame.width, frame.height);
      picture_ = {
          PixelFormat::kGray8, frame.width, frame.height, {{{rows_->row(), rows_->pitch()}}}};
    }
    for (int y = 0; y < frame.height; ++y) {
      cpu::read_luma(layout_of(frame.format), frame.planes[0].row(y), frame.width,
                     picture_.planes[0].row(y));
    }
  }

  [[nodiscard]] const Frame& picture() const { return picture_; }

 private:
  std::optional<cpu::Rows<std::uint8_t>> rows_;
  Frame picture_;
};

}  // namespace satin
