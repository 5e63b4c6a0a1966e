#pragma once

#include <array>

#include "handles.h"
#include "kernels.h"
#include "smooth/backend.h"

namespace satin::cuda {

/// The kernels and their working memory, for frames of one shape that are in device memory. It
/// lives in the context that is current when it is made, and only ever queues work.
class DeviceFilter {
 public:
  DeviceFilter(const StreamShape& shape, cudaStream_t stream);

  /// Filters `pixels` in place. Calls must be ordered with one another, as they are on one stream.
  void enqueue(const Plane& pixels, const Recipe& recipe, cudaStream_t stream);

  void set_peak(const PeakTracker& peak, cudaStream_t stream);

  /// In device memory. Each frame with the `luma` map advances it.
  [[nodiscard]] const PeakTracker* peak() const { return peak_.get(); }

 private:
  StreamShape shape_;
  DeviceArray<Place> columns_;
  DeviceArray<Place> rows_;
  DeviceArray<std::uint32_t> cells_;
  DeviceArray<std::uint32_t> nodes_;
  DeviceArray<std::uint32_t> curves_;
  DeviceArray<int> brightest_ = allocate<int>(1);
  DeviceArray<PeakTracker> peak_ = allocate<PeakTracker>(1);
  DeviceArray<Model> models_ = allocate<Model>(kModelCount);
  std::array<Model, kModelCount> uploaded_{};
  std::size_t uploaded_count_ = 0;
};

}  // namespace satin::cuda
