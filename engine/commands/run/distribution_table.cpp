#include "engine/commands/run/distribution_table.h"

#include <algorithm>

namespace truehit {
namespace {

// Each tail is summed from its own end, where the terms are small. A sum past a half is taken as
// the rest of the other, so that rounding cannot make it 1.
std::vector<DistributionRow> exact_rows(const DistributionResult& distribution) {
  const std::vector<Outcome>& table = distribution.table;
  std::vector<double> from(table.size() + 1);
  for (std::size_t i = table.size(); i-- > 0;) from[i] = from[i + 1] + table[i].probability;
  const auto tail = [](double inside, double outside, bool is_certain) {
    if (is_certain) return 1.0;
    return inside < outside ? inside : std::min(1 - outside, 1 - 0x1p-53);
  };
  std::vector<DistributionRow> rows;
  rows.reserve(table.size());
  double below = 0;
  for (std::size_t i = 0; i < table.size(); ++i) {
    const double up_to = below + table[i].probability;
    rows.push_back({table[i].value, table[i].probability,
                    tail(from[i], below, i == 0 && !distribution.goes_lower),
                    tail(up_to, from[i + 1], i + 1 == table.size() && !distribution.goes_higher)});
    below = up_to;
  }
  return rows;
}

std::vector<DistributionRow> sampled_rows(const Histogram& histogram) {
  const std::uint64_t n = histogram.total();
  const auto share = [&](std::uint64_t count) {
    return static_cast<double>(count) / static_cast<double>(n);
  };
  std::vector<DistributionRow> rows;
  std::uint64_t below = 0;
  for (const Histogram::Bin& bin : histogram.bins()) {
    rows.push_back({bin.value, share(bin.count), share(n - below), share(below + bin.count)});
    below += bin.count;
  }
  return rows;
}

}  // namespace

DistributionTable distribution_table(const OutputResult& output) {
  if (!output.distribution) return {};
  const DistributionResult& distribution = *output.distribution;
  if (!distribution.table.empty()) return {Basis::kExact, 0, exact_rows(distribution)};
  if (!distribution.sampled) return {};
  return {Basis::kSimulation, distribution.histogram.width(), sampled_rows(distribution.histogram)};
}

}  // namespace truehit
