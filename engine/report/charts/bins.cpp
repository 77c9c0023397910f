#include "engine/report/charts/bins.h"

#include <algorithm>
#include <cmath>

#include "engine/report/charts/charts.h"

namespace truehit::report {
namespace {

// The first value by which more than `mass` has been passed.
template <class Iterator>
double value_past(Iterator outcome, double mass) {
  while ((mass -= outcome->probability) >= 0) ++outcome;
  return outcome->value;
}

// The values without their far tails. Where those would squeeze the middle 90% into less than a
// tenth of the picture, more of them is left out.
Interval bulk_of(std::span<const Outcome> outcomes, double total) {
  const auto without = [&](double tail) {
    return Interval{value_past(outcomes.begin(), tail * total),
                    value_past(outcomes.rbegin(), tail * total)};
  };
  const Interval middle = without(0.05);
  for (const double tail : {0.0005, 0.005}) {
    const Interval bulk = without(tail);
    // Beside a lone value, the tails are all there is to see.
    if (bulk.low == bulk.high) return {outcomes.front().value, outcomes.back().value};
    if (middle.low == middle.high || 10 * (middle.high - middle.low) >= bulk.high - bulk.low) {
      return bulk;
    }
  }
  return middle;
}

// The step between values that are evenly spaced, perhaps with gaps or repeats; else 0.
double lattice_step(std::span<const Outcome> outcomes) {
  double step = outcomes.back().value - outcomes.front().value;
  for (std::size_t i = 1; i < outcomes.size(); ++i) {
    const double gap = outcomes[i].value - outcomes[i - 1].value;
    if (gap > 0) step = std::min(step, gap);
  }
  const auto is_on_lattice = [&](double unit) {
    return std::ranges::all_of(outcomes, [&](const Outcome& outcome) {
      const double steps = (outcome.value - outcomes.front().value) / unit;
      return std::abs(steps - std::round(steps)) < 1e-6;
    });
  };
  if (step > 0 && is_on_lattice(step)) return step;
  return is_on_lattice(1) ? 1 : 0;
}

}  // namespace

std::vector<double> Bins::gather(std::span<const Outcome> outcomes) const {
  if (count == 0) return {};
  std::vector<double> masses(count);
  for (const Outcome& outcome : outcomes) {
    const double place = (std::clamp(outcome.value, bulk.low, bulk.high) - start) / width;
    masses[std::min(static_cast<std::size_t>(place), count - 1)] += outcome.probability;
  }
  return masses;
}

Bins choose_bins(std::span<const Outcome> outcomes, double most, double source_width) {
  double total = 0;
  for (const Outcome& outcome : outcomes) total += outcome.probability;
  if (total <= 0) return {};

  const Interval bulk = bulk_of(outcomes, total);
  if (std::max(-bulk.low, bulk.high) > kLargestPlotted) return {};

  const double step = source_width > 0 ? 0 : lattice_step(outcomes);
  double unit = std::max(step, source_width);
  if (unit == 0) unit = (bulk.high - bulk.low) / (most - 1);
  const double start = source_width > 0 ? std::floor(bulk.low / unit) * unit : bulk.low - unit / 2;
  const double width = unit * std::ceil((std::floor((bulk.high - start) / unit) + 1) / most);
  if (!std::isnormal(width)) return {};
  const double count = std::clamp(std::floor((bulk.high - start) / width) + 1, 1.0, most);
  return {static_cast<std::size_t>(count), bulk, step, start, width};
}

EvenShares shares_to_draw(const Histogram& histogram) {
  if (histogram.width() == 0 || !histogram.bare_bins().empty() || histogram.cells().empty()) {
    return {histogram.shares(), histogram.width()};
  }
  const auto n = static_cast<double>(histogram.total());
  EvenShares even;
  even.shares.reserve(histogram.cells().size());
  for (const FineCell& cell : histogram.cells()) {
    even.shares.push_back({cell.lowest, static_cast<double>(cell.count) / n});
  }
  const Interval bulk = bulk_of(even.shares, 1);
  const auto is_spread = [&](const FineCell& cell) {
    return cell.lowest < cell.highest && bulk.contains(cell.lowest);
  };
  if (std::ranges::none_of(histogram.cells(), is_spread)) return even;

  // No cell of the bulk is wider than one at its far end, so none is split.
  const int exponent = std::ilogb(std::max(-bulk.low, bulk.high)) - CellGrid::kFractionBits;
  even.width = std::min(histogram.width(), std::ldexp(1.0, exponent));
  for (Outcome& share : even.shares) share.value = Histogram::edge(share.value, even.width);
  return even;
}

}  // namespace truehit::report
