#include "engine/evaluate/summary.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>

namespace truehit {
namespace {

std::vector<Quantile> quantiles_of(std::span<const Outcome> table) {
  // Five twentieths must reach a quarter, though their sum in doubles may fall just short.
  constexpr double kRounding = 1e-12;
  std::vector<Quantile> quantiles;
  std::size_t index = 0;
  double below = table.front().probability;
  for (const double level : kQuantileLevels) {
    while (below < level - kRounding && index + 1 < table.size()) {
      below += table[++index].probability;
    }
    quantiles.push_back({level, table[index].value});
  }
  return quantiles;
}

// The histogram's cells, and a cell for all that each bare bin may hold, by their lowest values.
std::vector<FineCell> all_cells(const OutputTally& tally) {
  const Histogram& histogram = tally.histogram;
  const auto seen = [&](double value) { return std::clamp(value, tally.lowest, tally.highest); };
  std::vector<FineCell> cells = histogram.cells();
  cells.reserve(cells.size() + histogram.bare_bins().size());
  for (const Histogram::Bin& bin : histogram.bare_bins()) {
    cells.push_back({seen(bin.value), seen(bin.value + histogram.width()), bin.count});
  }
  if (!histogram.bare_bins().empty()) std::ranges::stable_sort(cells, {}, &FineCell::lowest);
  return cells;
}

// The quantile's place in the sorted sample, from 1: level * n rounded up, in whole numbers.
std::uint64_t quantile_rank(double level, std::uint64_t n) {
  const auto percent = static_cast<std::uint64_t>(std::lround(100 * level));
  return n / 100 * percent + (n % 100 * percent + 99) / 100;
}

// The cell that holds the value of this rank, and the value's rank within it.
std::pair<const FineCell*, std::uint64_t> find_rank(std::span<const FineCell> cells,
                                                    std::uint64_t rank) {
  const FineCell* cell = cells.data();
  for (; rank > cell->count && cell != &cells.back(); ++cell) rank -= cell->count;
  return {cell, rank};
}

// Either end of a cell is within 1% of all that it holds, and the one nearer in rank is likely the
// closer. But a first or last cell with a quantile in it has 5% of the sample, which is what a
// floor or a cap gives, so there the outer end is taken.
double value_of_rank(std::span<const FineCell> cells, std::uint64_t rank) {
  const auto [cell, within] = find_rank(cells, rank);
  if (cell == &cells.front()) return cell->lowest;
  return cell == &cells.back() || within - 1 > cell->count - within ? cell->highest : cell->lowest;
}

// Bare bins overlap cells. The value is at least what it would be with every value at the low end
// of its cell, and at most what it would be with every one at the high end.
std::optional<double> value_between_bounds(std::vector<FineCell> cells, std::uint64_t rank) {
  constexpr double kAccuracy = 0.01;
  const double low = find_rank(cells, rank).first->lowest;
  std::ranges::sort(cells, {}, &FineCell::highest);
  const double high = find_rank(cells, rank).first->highest;
  if ((high - low) / 2 > kAccuracy * std::min(std::abs(low), std::abs(high))) return std::nullopt;
  return std::midpoint(low, high);
}

std::vector<Quantile> quantiles_of(const OutputTally& tally) {
  const std::vector<FineCell> cells = all_cells(tally);
  std::vector<Quantile> quantiles;
  for (const double level : kQuantileLevels) {
    const std::uint64_t rank = quantile_rank(level, tally.n());
    const std::optional<double> value = tally.histogram.bare_bins().empty()
                                            ? value_of_rank(cells, rank)
                                            : value_between_bounds(cells, rank);
    if (value) quantiles.push_back({level, *value});
  }
  return quantiles;
}

}  // namespace

double deviation_of(std::span<const Outcome> table) {
  if (table.size() == 1) return 0;
  // A power of two scales without rounding, and keeps the squares of huge or tiny values in range.
  const double largest = std::max(-table.front().value, table.back().value);
  if (largest == 0) return 0;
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
  return std::isnormal(variance) ? std::sqrt(variance) : deviation_of(shares_of(tally));
}

DistributionSummary summarize(std::span<const Outcome> table) {
  return {deviation_of(table), table.front().value, table.back().value, quantiles_of(table)};
}

DistributionSummary summarize(const OutputTally& tally) {
  return {deviation_of(tally), tally.lowest, tally.highest, quantiles_of(tally)};
}

double mean_magnitude(std::span<const Outcome> table) {
  double sum = 0;
  for (const Outcome& outcome : table) sum += outcome.probability * std::abs(outcome.value);
  return sum;
}

std::vector<Outcome> shares_of(const OutputTally& tally) {
  const std::vector<FineCell> cells = all_cells(tally);
  std::vector<Outcome> shares;
  shares.reserve(cells.size());
  for (const FineCell& cell : cells) {
    shares.push_back({std::midpoint(cell.lowest, cell.highest),
                      static_cast<double>(cell.count) / static_cast<double>(tally.n())});
  }
  std::ranges::stable_sort(shares, {}, &Outcome::value);
  return shares;
}

}  // namespace truehit
