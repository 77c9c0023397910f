// Compares two whole distributions, whether exact or sampled.
#include <algorithm>
#include <cmath>

#include "engine/commands/diff/figures.h"
#include "engine/evaluate/evidence.h"
#include "engine/evaluate/summary.h"
#include "engine/methods/tally/abridged.h"

namespace truehit::diffing {
namespace {

// A band around an empirical cumulative distribution that misses with a chance of at most `level`.
// Half of the level goes to the Dvoretzky-Kiefer-Wolfowitz band. The other half goes to Chernoff's
// bound on each side of each of the n order statistics, which is far narrower in the tails.
// It returns the band's margin as a function of the share, which is 0 for an exact distribution.
auto confidence_band(std::uint64_t count, double level) {
  const auto n = static_cast<double>(count);
  const double widest = count == 0 ? 0 : std::sqrt(std::log(4 / level) / (2 * n));
  const double divergence = count == 0 ? 0 : std::log(4 * n / level) / n;
  // From KL(q, p) >= (p - q)^2 / (2 max(p, q)), solved for p.
  return [=](double share) {
    const double tail = std::max(0.0, std::min(share, 1 - share));
    return std::min(widest, std::sqrt(2 * tail * divergence) + 2 * divergence);
  };
}

// A distribution with each value as low as it may be, and with each as high. Both ascend.
struct ShapeBounds {
  std::vector<Outcome> lowest;
  std::vector<Outcome> highest;
  std::uint64_t n = 0;  // 0 if it is exact
};

// A new run is abridged as its file would be, so that a baseline and a diff give one answer.
ShapeBounds bounds_of(const OutputResult& output) {
  if (!output.distribution) return {};
  const std::vector<Outcome>& table = output.distribution->table;
  if (!table.empty()) return {table, table};

  const Histogram histogram = abridged(output.distribution->histogram);
  ShapeBounds bounds{.n = output.n};
  const auto add = [&](double low, double high, std::uint64_t count) {
    const double share = static_cast<double>(count) / static_cast<double>(output.n);
    bounds.lowest.push_back({low, share});
    bounds.highest.push_back({high, share});
  };
  for (const FineCell& span : histogram.cells()) add(span.lowest, span.highest, span.count);
  for (const Histogram::Bin& bin : histogram.bare_bins()) {
    add(bin.value, bin.value + histogram.width(), bin.count);
  }
  std::ranges::stable_sort(bounds.lowest, {}, &Outcome::value);
  std::ranges::stable_sort(bounds.highest, {}, &Outcome::value);
  return bounds;
}

struct Gap {
  double excess = 0;  // over all that chance and the tolerance could explain
  double at = 0;
  double ahead = 0;
  double behind = 0;
};

// Where the cumulative distribution of `first` is furthest above that of `second`.
Gap widest_gap(const ShapeBounds& first, const ShapeBounds& second, double level,
               double tolerance) {
  const auto first_margin = confidence_band(first.n, level);
  const auto second_margin = confidence_band(second.n, level);
  Gap greatest;
  double ahead = 0;
  double behind = 0;
  const double magnitude = mean_magnitude(first.lowest);
  auto next = second.lowest.begin();
  for (const Outcome& outcome : first.highest) {
    // All of this part is at or below `at`, and any part of the other that starts by then may be.
    const double at = outcome.value;
    const double reach = at + tolerance + analytic_slack(std::max(magnitude, std::abs(at)));
    ahead += outcome.probability;
    for (; next != second.lowest.end() && next->value <= reach; ++next) behind += next->probability;
    const double excess = ahead - behind - first_margin(ahead) - second_margin(behind) - tolerance -
                          analytic_slack(1);
    if (excess > greatest.excess) greatest = {excess, at, std::min(ahead, 1.0), behind};
  }
  return greatest;
}

}  // namespace

Shape shape_of(const OutputResult& output) {
  if (!output.distribution) return {};
  const DistributionResult& distribution = *output.distribution;
  if (!distribution.table.empty()) return {distribution.table};
  return {distribution.histogram.shares(), distribution.histogram.width()};
}

std::optional<Move> moved_shape(const OutputResult& before, const OutputResult& after,
                                const Thresholds& thresholds) {
  const ShapeBounds old = bounds_of(before);
  const ShapeBounds now = bounds_of(after);
  if (old.lowest.empty() || now.lowest.empty()) return std::nullopt;

  const double level = thresholds.level / (old.n > 0 && now.n > 0 ? 2 : 1);
  const Gap fell = widest_gap(old, now, level, thresholds.tolerance);
  const Gap rose = widest_gap(now, old, level, thresholds.tolerance);
  if (fell.excess <= 0 && rose.excess <= 0) return std::nullopt;

  const auto basis = [](const ShapeBounds& shape) {
    return shape.n > 0 ? Basis::kSimulation : Basis::kExact;
  };
  const bool rising = rose.excess > fell.excess;
  return Move{.output = before.name,
              .kind = Move::Kind::kDistribution,
              .before = {rising ? rose.behind : fell.ahead, basis(old)},
              .after = {rising ? rose.ahead : fell.behind, basis(now)},
              .at = rising ? rose.at : fell.at};
}

}  // namespace truehit::diffing
