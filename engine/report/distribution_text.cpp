#include "engine/report/distribution_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "engine/report/charts/bins.h"
#include "engine/text/number_format.h"

namespace truehit {
namespace {

constexpr int kValueDigits = 4;

std::string quantile_range(const DistributionSummary& summary, double tail) {
  const auto at = [&](double level) {
    const auto nearest = std::ranges::min_element(
        summary.quantiles, {}, [&](const Quantile& q) { return std::abs(q.level - level); });
    return rounded_text(nearest->value, kValueDigits);
  };
  const std::string low = at(tail);
  const std::string high = at(1 - tail);
  return low == high ? low : low + " to " + high;
}

}  // namespace

std::string sparkline(std::span<const Outcome> entries) {
  constexpr std::array<std::string_view, 9> kBars{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr double kMostBars = 20;
  const report::Bins bins = report::choose_bins(entries, kMostBars);
  if (bins.count < 2) return {};
  const std::vector<double> bars = bins.gather(entries);
  const auto [low, high] = bins.bulk;
  const double tallest = *std::ranges::max_element(bars);
  std::string text =
      (low > entries.front().value ? "≤" : "") + rounded_text(low, kValueDigits) + ' ';
  for (const double bar : bars) {
    text += kBars[bar > 0 ? std::max(1L, std::lround(8 * bar / tallest)) : 0];
  }
  return text + (high < entries.back().value ? " ≥" : " ") + rounded_text(high, kValueDigits);
}

std::string distribution_text(const DistributionResult& distribution) {
  const bool is_exact = distribution.exact && !distribution.table.empty();
  const std::optional<DistributionSummary>& summary =
      is_exact ? distribution.exact : distribution.sampled;
  if (!summary || summary->lowest == summary->highest || summary->quantiles.empty()) return {};
  return fmt::format("{}   sd {}, median {}, middle 50%: {}, 90%: {}",
                     sparkline(is_exact ? distribution.table : distribution.histogram.shares()),
                     rounded_text(summary->deviation, 3), quantile_range(*summary, 0.5),
                     quantile_range(*summary, 0.25), quantile_range(*summary, 0.05));
}

}  // namespace truehit
