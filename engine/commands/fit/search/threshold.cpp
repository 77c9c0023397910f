#include "engine/commands/fit/search/threshold.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "engine/stats/special.h"

namespace truehit::fitting {
namespace {

constexpr double kSteps = 16;

// Where the curve falls by `drop`. A side that stays level is cut where the other's slope ends.
Interval slope_of(Curve& curve, double step, double drop) {
  curve.bracket(step, drop);
  const double top = curve.best()->second;
  Interval ends = curve.level_set(top - drop, 3).outside;
  if (std::isinf(ends.low) != std::isinf(ends.high)) {
    const Interval summit = curve.level_set(top - drop / 8, 3).inside;
    if (std::isinf(ends.low)) ends.low = summit.high;
    if (std::isinf(ends.high)) ends.high = summit.low;
  }
  return ends;
}

// Third differences vanish on a parabola. Independent noise gives them 20 times its variance.
double roughness_along(std::size_t unknown, const Optimiser& optimiser, double drop) {
  const Dimension& dimension = optimiser.dimensions()[unknown];
  Curve curve = optimiser.along(unknown, optimiser.likelihood().best_point());
  auto [low, high] = slope_of(curve, dimension.step, drop);
  if (std::isinf(high - low)) return 0;
  double stride = (high - low) / kSteps;
  double steps = kSteps;
  if (dimension.axis.whole) {
    stride = std::ceil(stride);
    steps = std::max(std::ceil((high - low) / stride), 3.0);
  }
  const double cliff = curve.best()->second - 6 * drop;
  std::vector<double> scores;
  for (int i = 0; i <= steps; ++i) {
    const double value = dimension.axis.whole ? low + i * stride : std::lerp(low, high, i / steps);
    if (!dimension.axis.range.contains(value)) break;
    curve.sample(value);
    scores.push_back(std::max(curve.samples().at(value), cliff));
  }
  double sum = 0;
  for (std::size_t i = 3; i < scores.size(); ++i)
    sum += std::pow(scores[i] - 3 * scores[i - 1] + 3 * scores[i - 2] - scores[i - 3], 2);
  return scores.size() > 3 ? std::sqrt(sum / 20 / static_cast<double>(scores.size() - 3)) : 0;
}

}  // namespace

// On a smooth likelihood, twice the drop at the true value is about chi-squared with one degree of
// freedom. Among a few choices, each of the others beats the true one by z^2 / 2 with a chance of
// at most z's tail.
//
// On a staircase, the likelihood ratio to either side of the true value is a martingale with a mean
// of at most 1, so it ever reaches exp(t) with a chance of at most exp(-t). That gives the
// threshold for a change point: Siegmund, International Statistical Review 56, 1988.
Threshold threshold_for(std::size_t unknown, const Optimiser& optimiser, double confidence) {
  const Dimension& dimension = optimiser.dimensions()[unknown];
  const double rivals = std::max(static_cast<double>(dimension.values.size()) - 1, 2.0);
  const double smooth = std::pow(stats::normal_quantile((1 - confidence) / rivals), 2) / 2;
  if (!dimension.is_number()) return {smooth};
  const double stepped = -std::log(1 - std::sqrt(confidence));
  const double roughness = roughness_along(unknown, optimiser, smooth);
  // The way from the one to the other is set by planted constants: see docs/internals/fitting.md.
  // With more unknowns, the best step is the best of more.
  const double r = roughness * std::sqrt(static_cast<double>(optimiser.dimensions().size()));
  return {std::min(smooth + r + 8 * r * r, stepped), roughness};
}

}  // namespace truehit::fitting
