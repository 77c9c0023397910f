#include "engine/report/distribution_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "engine/text/number_format.h"

namespace truehit {
namespace {

constexpr double kMostBars = 20;
constexpr int kSpreadDigits = 4;

// The first value past which more than `mass` lies behind.
template <class Iterator>
double value_past(Iterator entry, double mass) {
  while ((mass -= entry->probability) >= 0) ++entry;
  return entry->value;
}

// The step between values that are evenly spaced, perhaps with gaps; else 0.
double lattice_step(std::span<const Outcome> entries) {
  double step = entries.back().value - entries.front().value;
  for (std::size_t i = 1; i < entries.size(); ++i) {
    step = std::min(step, entries[i].value - entries[i - 1].value);
  }
  const auto is_on_lattice = [&](double unit) {
    return std::ranges::all_of(entries, [&](const Outcome& entry) {
      const double steps = (entry.value - entries.front().value) / unit;
      return std::abs(steps - std::round(steps)) < 1e-6;
    });
  };
  if (is_on_lattice(step)) return step;
  return is_on_lattice(1) ? 1 : 0;
}

std::string quantile_range(const DistributionSummary& spread, double tail) {
  const auto at = [&](double level) {
    const auto nearest = std::ranges::min_element(
        spread.quantiles, {}, [&](const Quantile& q) { return std::abs(q.level - level); });
    return rounded_text(nearest->value, kSpreadDigits);
  };
  const std::string low = at(tail);
  const std::string high = at(1 - tail);
  return low == high ? low : low + " to " + high;
}

}  // namespace

std::string sparkline(std::span<const Outcome> entries) {
  constexpr std::array<std::string_view, 9> kBars{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr double kFarTail = 0.0005;
  double total = 0;
  for (const Outcome& entry : entries) total += entry.probability;
  if (entries.size() < 2 || total <= 0) return {};

  double low = value_past(entries.begin(), kFarTail * total);
  double high = value_past(entries.rbegin(), kFarTail * total);
  if (low == high) {  // the tails are all there is to see
    low = entries.front().value;
    high = entries.back().value;
  }
  // Each bar takes the same number of a lattice's values, or the picture would have false teeth.
  const double step = lattice_step(entries);
  const double width = step > 0 ? step * std::ceil(std::round((high - low) / step + 1) / kMostBars)
                                : (high - low) / (kMostBars - 1);
  if (!(width > 0) || !std::isfinite(high - low)) return {};
  const auto bar_of = [&](double value) {
    const double place =
        (std::clamp(value, low, high) - low + (step > 0 ? step : width) / 2) / width;
    return static_cast<std::size_t>(std::min(place, kMostBars - 1));
  };
  std::vector<double> bars(bar_of(high) + 1);
  for (const Outcome& entry : entries) bars[bar_of(entry.value)] += entry.probability;

  const double tallest = *std::ranges::max_element(bars);
  std::string text =
      (low > entries.front().value ? "≤" : "") + rounded_text(low, kSpreadDigits) + ' ';
  for (const double bar : bars) {
    text += kBars[bar > 0 ? std::max(1L, std::lround(8 * bar / tallest)) : 0];
  }
  return text + (high < entries.back().value ? " ≥" : " ") + rounded_text(high, kSpreadDigits);
}

std::string distribution_text(const DistributionResult& distribution) {
  const bool is_exact = distribution.exact && !distribution.table.empty();
  const std::optional<DistributionSummary>& spread =
      is_exact ? distribution.exact : distribution.sampled;
  if (!spread || spread->lowest == spread->highest || spread->quantiles.empty()) return {};
  std::vector<Outcome> sampled;
  if (!is_exact) {
    for (const Histogram::Bin& bin : distribution.histogram.bins()) {
      sampled.push_back({bin.value, static_cast<double>(bin.count)});
    }
  }
  return fmt::format("{}   sd {}, median {}, middle 50%: {}, 90%: {}",
                     sparkline(is_exact ? distribution.table : sampled),
                     rounded_text(spread->deviation, 3), quantile_range(*spread, 0.5),
                     quantile_range(*spread, 0.25), quantile_range(*spread, 0.05));
}

}  // namespace truehit
