#include "engine/evaluate/summary.h"

#include <algorithm>
#include <cmath>

namespace truehit {
namespace {

std::vector<Quantile> quantiles_of(std::span<const Outcome> table) {
  // Five twentieths must reach a quarter, though their sum in doubles may fall just short.
  constexpr double kRounding = 1e-12;
  std::vector<Quantile> quantiles;
  std::size_t index = 0;
  double below = table.front().probability;
  for (const double level : {0.05, 0.25, 0.5, 0.75, 0.95}) {
    while (below < level - kRounding && index + 1 < table.size()) {
      below += table[++index].probability;
    }
    quantiles.push_back({level, table[index].value});
  }
  return quantiles;
}

}  // namespace

double deviation_of(std::span<const Outcome> table) {
  if (table.size() == 1) return 0;
  // A power of two scales without rounding, and keeps the squares of huge values finite.
  const double largest = std::max({-table.front().value, table.back().value, 1.0});
  const double scale = std::ldexp(1.0, std::ilogb(largest));
  double mean = 0;
  for (const Outcome& outcome : table) mean += outcome.probability * (outcome.value / scale);
  double variance = 0;
  for (const Outcome& outcome : table) {
    const double gap = outcome.value / scale - mean;
    variance += outcome.probability * gap * gap;
  }
  return std::sqrt(variance) * scale;
}

double deviation_of(const OutputTally& tally) {
  if (tally.lowest == tally.highest) return 0;
  const double variance = tally.moments.variance();
  return std::isfinite(variance) ? std::sqrt(variance) : deviation_of(shares_of(tally));
}

DistributionSummary summarize(std::span<const Outcome> table) {
  return {deviation_of(table), table.front().value, table.back().value, quantiles_of(table)};
}

DistributionSummary summarize(const OutputTally& tally) {
  return {deviation_of(tally), tally.lowest, tally.highest, quantiles_of(shares_of(tally))};
}

double mean_magnitude(std::span<const Outcome> table) {
  double sum = 0;
  for (const Outcome& outcome : table) sum += outcome.probability * std::abs(outcome.value);
  return sum;
}

std::vector<Outcome> shares_of(const OutputTally& tally) {
  std::vector<Outcome> shares = tally.histogram.shares();
  for (Outcome& bin : shares) {
    bin.value = std::clamp(bin.value + tally.histogram.width() / 2, tally.lowest, tally.highest);
  }
  return shares;
}

}  // namespace truehit
