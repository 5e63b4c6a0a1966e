#include "support/judge.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

#include "smooth/training/examples.h"

namespace satin::test {

// Far along the sequence, where training never looks.
constexpr std::uint64_t kFirstPoint = 1'000'000'000;

Judge::Judge(const Picture& input, double sigma_s, int pixels) {
  Picture grey = Picture(input.width(), input.height()).paint(input);
  const double sigma = spatial_sigma(grey.width(), grey.height(), sigma_s);
  const NeighbourhoodReader reader(grey.frame(), sigma, std::numeric_limits<int>::max() / 2);
  for (int i = 0; i < pixels; ++i) {
    neighbourhoods_.push_back(reader.at_scattered(kFirstPoint + i));
  }

  const auto blurred = [sigma](const cv::Mat& image) {
    cv::Mat result;
    cv::GaussianBlur(image, result, {}, sigma, sigma, cv::BORDER_CONSTANT);
    return result;
  };
  const cv::Mat1f luma = cv::Mat1b(grey.height(), grey.width(), grey.bytes().data());
  cv::minMaxLoc(blurred(luma) / blurred(cv::Mat1f(luma.size(), 1)), nullptr, &peak_);
}

double Judge::psnr(const Picture& output, const SmoothSettings& settings) const {
  double sum = 0;
  for (std::uint64_t index = kFirstPoint; const Neighbourhood& around : neighbourhoods_) {
    const double share =
        settings.sigma_map == SigmaMap::kLuma ? around.mean() / std::max(peak_, 1.0) : 1;
    const double change = around.exact_change(std::max(0.01, share * settings.sigma_r));
    const Point point = scattered_point(index++, output.width(), output.height());
    sum += std::pow(output.luma(point.x, point.y) - around.centre - settings.strength * change, 2);
  }
  return to_psnr(sum / static_cast<double>(neighbourhoods_.size()));
}

}  // namespace satin::test
