// Two tests share the level. An exact binomial test of the bin of greatest deviance, corrected for
// the number of bins, catches a fault in a few values, however rare. The Dvoretzky-Kiefer-Wolfowitz
// inequality catches a slight drift across many bins.
#include "engine/stats/histogram_fit.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "engine/stats/binomial.h"
#include "engine/stats/strays.h"

namespace truehit {
namespace {

struct Cell {
  double edge = 0;
  double chance = 0;
  std::uint64_t count = 0;
};

// Sums the exact distribution into the histogram's bins, and pairs each with its count.
std::vector<Cell> pair_up(const Histogram& histogram, std::span<const Outcome> exact) {
  std::vector<Cell> cells;
  for (const Outcome& outcome : exact) {
    const double edge = Histogram::edge(outcome.value, histogram.width());
    if (cells.empty() || cells.back().edge != edge) {
      cells.push_back({.edge = edge, .count = histogram.count(outcome.value)});
    }
    cells.back().chance += outcome.probability;
  }
  return cells;
}

double worst_cell_p_value(std::span<const Cell> cells, std::uint64_t n, std::uint64_t strays) {
  double worst = -1;
  Cell chosen;
  for (Cell cell : cells) {
    // An error in a bin with most of the chance also shows in the others, which have more digits.
    if (cell.chance > 0.5) continue;
    const double expected = static_cast<double>(n) * cell.chance;
    cell.count = count_without_strays(cell.count, expected, strays);
    const double deviance = count_deviance(static_cast<double>(cell.count), expected);
    if (deviance > worst) {
      worst = deviance;
      chosen = cell;
    }
  }
  return static_cast<double>(cells.size()) * binomial_p_value(chosen.count, n, chosen.chance);
}

double drift_p_value(std::span<const Cell> cells, std::uint64_t n, std::uint64_t strays) {
  const auto trials = static_cast<double>(n);
  double gap = 0;
  double widest = 0;
  for (const Cell& cell : cells) {
    gap += static_cast<double>(cell.count) / trials - cell.chance;
    widest = std::max(widest, std::abs(gap) - static_cast<double>(strays) / trials);
  }
  return 2 * std::exp(-2 * trials * widest * widest);
}

}  // namespace

double histogram_p_value(const Histogram& histogram, std::span<const Outcome> exact,
                         std::uint64_t strays) {
  const std::vector<Cell> cells = pair_up(histogram, exact);
  const std::uint64_t n = histogram.total();
  std::uint64_t possible = 0;
  for (const Cell& cell : cells) possible += cell.count;
  if (possible + strays < n) return 0;
  if (n == 0) return 1;
  return std::min(
      {1.0, 2 * worst_cell_p_value(cells, n, strays), 2 * drift_p_value(cells, n, strays)});
}

}  // namespace truehit
