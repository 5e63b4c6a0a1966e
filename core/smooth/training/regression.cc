#include "smooth/training/regression.h"

#include <libsvm/svm.h>

#include <opencv2/core.hpp>

#include <cmath>
#include <memory>
#include <mutex>
#include <vector>

namespace satin {
namespace {

// Errors are scaled to an RMS of 1 under the prior, so these suit every sigma and scene.
constexpr double kEpsilon = 1;
constexpr double kCost = 0.02;
constexpr double kTolerance = 0.1;

// A direction in which the features vary by less than this, in squared code values, holds noise.
constexpr double kLeastVariance = 1e-3;

using Vector = cv::Matx<double, kMaxFeatures, 1>;
using Matrix = cv::Matx<double, kMaxFeatures, kMaxFeatures>;

Vector to_vector(const Features& features) {
  return cv::Matx<float, kMaxFeatures, 1>(features.data());
}

Features to_features(const Vector& vector) {
  Features features{};
  for (int i = 0; i < kMaxFeatures; ++i) features[i] = static_cast<float>(vector(i));
  return features;
}

/// The features are nearly collinear. These axes, the rows, make them uncorrelated and of
/// variance 1.
std::vector<Vector> whitening_axes(std::span<const Example> examples) {
  Matrix moments;
  for (const Example& example : examples) {
    const Vector x = to_vector(example.features);
    moments += x * x.t();
  }
  Vector variances;
  Matrix directions;
  cv::eigen(moments * (1.0 / static_cast<double>(examples.size())), variances, directions);

  std::vector<Vector> axes;
  for (int i = 0; i < kMaxFeatures && variances(i) > kLeastVariance; ++i) {
    axes.push_back(directions.row(i).t() * (1 / std::sqrt(variances(i))));
  }
  return axes;
}

/// LIBSVM's epsilon-SVR, collapsed to its one weight vector. `inputs` holds a row for each target.
std::vector<double> solve_svr(const std::vector<double>& inputs, std::vector<double> targets) {
  static std::once_flag silenced;
  std::call_once(silenced, svm_set_print_string_function, [](const char* /*progress*/) {});

  const std::size_t width = inputs.size() / targets.size();
  std::vector<svm_node> nodes(targets.size() * (width + 1), {.index = -1, .value = 0});
  std::vector<svm_node*> rows;
  for (std::size_t row = 0; row < targets.size(); ++row) {
    // LIBSVM always fits an intercept. Mirroring every other example leaves it none to find.
    const double sign = row % 2 == 0 ? 1 : -1;
    targets[row] *= sign;
    rows.push_back(&nodes[row * (width + 1)]);
    for (std::size_t i = 0; i < width; ++i) {
      rows.back()[i] = {static_cast<int>(i) + 1, sign * inputs[row * width + i]};
    }
  }

  const svm_problem problem{static_cast<int>(rows.size()), targets.data(), rows.data()};
  svm_parameter parameters{};
  parameters.svm_type = EPSILON_SVR;
  parameters.kernel_type = LINEAR;
  parameters.cache_size = 4;  // Megabytes.
  parameters.eps = kTolerance;
  parameters.C = kCost;
  parameters.p = kEpsilon;
  parameters.shrinking = 1;
  const auto destroy = [](svm_model* model) { svm_free_and_destroy_model(&model); };
  const std::unique_ptr<svm_model, decltype(destroy)> model(svm_train(&problem, &parameters));

  std::vector<double> weights(width);
  for (int vector = 0; vector < model->l; ++vector) {
    for (std::size_t i = 0; i < width; ++i) {
      weights[i] += model->sv_coef[0][vector] * model->SV[vector][i].value;
    }
  }
  return weights;
}

}  // namespace

Model fit_svr(const Model& prior, std::span<const Example> examples) {
  const std::vector<Vector> axes = whitening_axes(examples);
  std::vector<double> inputs;
  std::vector<double> targets;
  for (const Example& example : examples) {
    const Vector x = to_vector(example.features);
    for (const Vector& axis : axes) inputs.push_back(axis.dot(x));
    targets.push_back(-error_of(prior, example));
  }
  const double rms = cv::norm(targets) / std::sqrt(targets.size());
  if (axes.empty() || rms == 0) return prior;
  for (double& target : targets) target /= rms;

  const std::vector<double> correction = solve_svr(inputs, std::move(targets));
  Vector weights = to_vector(prior.weights);
  for (std::size_t i = 0; i < axes.size(); ++i) weights += axes[i] * (rms * correction[i]);
  return {prior.falloff, to_features(weights)};
}

Features fit_least_squares(std::span<const Example> examples) {
  Vector correlation;
  for (const Example& example : examples) {
    correlation +=
        to_vector(example.features) * (example.change / static_cast<double>(examples.size()));
  }
  Vector weights;
  for (const Vector& axis : whitening_axes(examples)) weights += axis * axis.dot(correlation);
  return to_features(weights);
}

}  // namespace satin
