#include "device_filter.h"

#include <algorithm>
#include <vector>

namespace satin::cuda {
namespace {

DeviceArray<Place> upload_places(const GridAxis& axis, cudaStream_t stream) {
  std::vector<Place> places(axis.pixels);
  for (int pixel = 0; pixel < axis.pixels; ++pixel) {
    places[pixel] = {static_cast<std::uint16_t>(pixel / axis.cell_size),
                     static_cast<std::uint16_t>(axis.fraction(pixel))};
  }
  DeviceArray<Place> device = allocate<Place>(places.size());
  upload<Place>(places, device.get(), stream);
  return device;
}

std::size_t node_count(const Grid& grid) {
  return static_cast<std::size_t>(grid.x.nodes()) * grid.y.nodes();
}

}  // namespace

DeviceFilter::DeviceFilter(const StreamShape& shape, cudaStream_t stream)
    : shape_(shape),
      columns_(upload_places(shape.grid.x, stream)),
      rows_(upload_places(shape.grid.y, stream)),
      cells_(allocate<std::uint32_t>(std::size_t{kMaxPlanes} * shape.grid.x.cells *
                                     shape.grid.y.cells)),
      nodes_(allocate<std::uint32_t>(kMaxPlanes * node_count(shape.grid))),
      curves_(allocate<std::uint32_t>(kCurveWords * node_count(shape.grid))) {
  // The word past a coarse curve's end is read, with a share of zero, and never written.
  check(cudaMemsetAsync(curves_.get(), 0,
                        sizeof(std::uint32_t) * kCurveWords * node_count(shape.grid), stream),
        "clear GPU memory");
  set_peak({}, stream);
}

void DeviceFilter::set_peak(const PeakTracker& peak, cudaStream_t stream) {
  const PeakTracker unpinned = peak;
  upload<PeakTracker>({&unpinned, 1}, peak_.get(), stream);
}

void DeviceFilter::enqueue(const Plane& pixels, const Recipe& recipe, cudaStream_t stream) {
  const std::size_t count = recipe.models.size();
  if (count > uploaded_count_ ||
      !std::ranges::equal(recipe.models, std::span(uploaded_).first(count))) {
    upload(recipe.models, models_.get(), stream);
    std::ranges::copy(recipe.models, uploaded_.begin());
    uploaded_count_ = count;
  }

  const PixelLayout& layout = layout_of(shape_.format);
  Job job{.pixels = pixels,
          .pixel_bytes = layout.pixel_bytes,
          .first_byte = layout.first_byte,
          .grid = shape_.grid,
          .recipe = recipe,
          .columns = columns_.get(),
          .rows = rows_.get(),
          .cells = cells_.get(),
          .nodes = nodes_.get(),
          .curves = curves_.get(),
          .brightest = brightest_.get(),
          .peak = peak_.get()};
  job.recipe.models = {models_.get(), count};
  launch_kernels(job, stream);
}

}  // namespace satin::cuda
