#pragma once

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cstddef>
#include <new>

#include "smooth/fixed_point.h"

namespace satin::cpu {

/// The widest vector of any target that Satin is built for.
inline constexpr int kVectorBytes = 64;

/// Zeroed scratch rows that kernels may treat as whole vectors: each is aligned, rounded up to
/// four vectors, and has one more vector to spare on either side.
template <typename T>
class Rows {
 public:
  explicit Rows(int length, int count = 1)
      : pitch_(round_up(length, 4 * kMargin) + kMargin),
        values_(hwy::AllocateAligned<T>(kMargin + pitch_ * count)) {
    if (!values_) throw std::bad_alloc();
    std::fill_n(values_.get(), kMargin + pitch_ * count, T{});
  }

  [[nodiscard]] std::ptrdiff_t pitch() const { return pitch_; }
  [[nodiscard]] T* row(int index = 0) { return values_.get() + kMargin + index * pitch_; }
  [[nodiscard]] const T* row(int index = 0) const {
    return values_.get() + kMargin + index * pitch_;
  }

 private:
  static constexpr int kMargin = kVectorBytes / sizeof(T);

  std::ptrdiff_t pitch_;
  hwy::AlignedFreeUniquePtr<T[]> values_;  // NOLINT(*-c-arrays): Highway's own owning type.
};

}  // namespace satin::cpu
