#include "engine/report/charts/chart_bins.h"

#include <algorithm>
#include <cmath>

#include "engine/report/charts/chart_scale.h"

namespace truehit::report {
namespace {

constexpr double kMostChartBins = 60;

// Widens `extent` to hold all but the outer twentieth of a per cent on each side.
void add_bulk(Extent& extent, std::vector<Outcome> masses) {
  constexpr double kTail = 0.0005;
  std::ranges::sort(masses, {}, &Outcome::value);
  double total = 0;
  for (const Outcome& mass : masses) total += mass.probability;
  double below = 0;
  for (const Outcome& mass : masses) {
    if (below + mass.probability >= kTail * total && below <= (1 - kTail) * total)
      extent.add(mass.value);
    below += mass.probability;
  }
}

}  // namespace

ChartBins gather_bins(const HistogramChart& chart) {
  Extent all;
  ChartBins bins{.whole = chart.bin_width == 0};
  for (const auto* masses : {&chart.bars, &chart.reference}) {
    for (const Outcome& mass : *masses) {
      all.add(mass.value);
      bins.whole = bins.whole && mass.value == std::floor(mass.value);
    }
  }
  Extent shown;
  add_bulk(shown, chart.bars);
  add_bulk(shown, chart.reference);
  if (shown.low > shown.high) return bins;

  double unit = bins.whole ? 1 : chart.bin_width;
  if (unit > 0 && all.high - all.low < kMostChartBins * unit) shown = all;
  if (unit == 0) unit = (shown.high - shown.low) / (kMostChartBins - 20);
  if (!std::isnormal(unit)) unit = 1;
  bins.start = chart.bin_width > 0 ? std::floor(shown.low / unit) * unit : shown.low - unit / 2;
  bins.width = unit * (std::floor((shown.high - bins.start) / unit / kMostChartBins) + 1);

  const auto place = [&](double value) { return std::floor((value - bins.start) / bins.width); };
  const double last = std::clamp(place(shown.high), 0.0, kMostChartBins);
  const auto gather = [&](const std::vector<Outcome>& masses, double to_middle) {
    std::vector<double> shares(static_cast<std::size_t>(last) + 1);
    for (const Outcome& mass : masses) {
      const double at = place(mass.value + to_middle);
      bins.has_tails = bins.has_tails || at < 0 || at > last;
      shares[static_cast<std::size_t>(std::clamp(at, 0.0, last))] += mass.probability;
    }
    return shares;
  };
  bins.bars = gather(chart.bars, chart.bin_width / 2);
  bins.reference = gather(chart.reference, 0);
  return bins;
}

}  // namespace truehit::report
