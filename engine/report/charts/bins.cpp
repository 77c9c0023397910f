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
  constexpr double kFarTail = 0.0005;
  double total = 0;
  for (const Outcome& outcome : outcomes) total += outcome.probability;
  if (total <= 0) return {};

  Interval bulk{value_past(outcomes.begin(), kFarTail * total),
                value_past(outcomes.rbegin(), kFarTail * total)};
  // Beside a lone value, the tails are all there is to see.
  if (bulk.low == bulk.high) bulk = {outcomes.front().value, outcomes.back().value};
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

}  // namespace truehit::report
