#include "satin/frame.h"

#include <cstdlib>
#include <stdexcept>
#include <string>

namespace satin {

using std::to_string;

void check_frame_size(int width, int height) {
  if (width < 1 || height < 1 || width > kMaxFrameSide || height > kMaxFrameSide) {
    throw std::invalid_argument("the frame is " + to_string(width) + " x " + to_string(height) +
                                "; Satin takes 1 x 1 to " + to_string(kMaxFrameSide) + " x " +
                                to_string(kMaxFrameSide));
  }
}

void check_frame(const Frame& frame) {
  check_frame_size(frame.width, frame.height);
  const Plane& plane = frame.planes[0];
  if (plane.data == nullptr) throw std::invalid_argument("the frame has no pixels");
  const int row_bytes = frame.width * layout_of(frame.format).pixel_bytes;
  if (std::abs(plane.stride) < row_bytes) {
    throw std::invalid_argument("the frame's stride is " + to_string(plane.stride) +
                                " bytes, but a row needs " + to_string(row_bytes));
  }
}

}  // namespace satin
