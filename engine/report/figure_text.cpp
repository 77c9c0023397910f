#include "engine/report/figure_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "engine/report/charts/bins.h"
#include "engine/text/number_format.h"

namespace truehit {
namespace {

// An error shrinks with the root of the trials, so each hundredfold earns one more decimal.
int percent_decimals(std::uint64_t trials) {
  int decimals = 3;
  for (; trials > 100'000'000; trials /= 100) ++decimals;
  return decimals;
}

template <class Write>
FigureText text_of_values(const Figure& figure, const Write& write) {
  const auto text = [&](const std::optional<double>& value) {
    return value ? write(*value) : std::string();
  };
  return {.empirical = text(figure.empirical),
          .exact = text(figure.exact),
          .formula = text(figure.formula)};
}

FigureText chance_text(const Figure& figure, int decimals) {
  FigureText text = text_of_values(figure, [&](double p) { return percent_text(p, decimals); });
  if (figure.rounded_formula) text.formula = near_certainty_text(figure.formula.value_or(0));
  if (figure.empirical != figure.exact) {
    if (figure.empirical == 0.0) text.empirical = "none";
    if (figure.empirical == 1.0) text.empirical = "all";
  }
  const bool is_certain = figure.exact == 0.0 || figure.exact == 1.0;
  if (is_certain && figure.empirical == figure.exact) return text;
  if (figure.interval) text.interval = percent_text(*figure.interval, decimals);
  if (figure.comparison && figure.comparison->resolution.value_or(0) > 0) {
    text.resolution = percent_text(*figure.comparison->resolution, 0);
  }
  return text;
}

FigureText mean_text(const Figure& figure) {
  const double error = figure.interval ? (figure.interval->high - figure.interval->low) / 2 : 0;
  // However few the trials, an exact value is worth five digits, unless it is as good as 0.
  const double size = std::abs(figure.exact.value_or(figure.formula.value_or(0)));
  const double step = size > error ? std::min(error, size / 1000) : error;
  const auto write = [&](double value) { return measured_text(value, step); };
  FigureText text = text_of_values(figure, write);
  // A wide interval must not round an analytic value to 0, unless the value is rounding error.
  const auto is_swamped = [&](const std::optional<double>& value) {
    return value && std::abs(*value) < step && std::abs(*value) > 1e-9 * error;
  };
  if (is_swamped(figure.exact)) text.exact = rounded_text(*figure.exact, 5);
  if (is_swamped(figure.formula)) text.formula = rounded_text(*figure.formula, 5);
  if (error > 0) {
    text.interval = (figure.approximate_interval ? "~" : "") + write(figure.interval->low) +
                    " to " + write(figure.interval->high);
  }
  if (figure.comparison && figure.comparison->resolution.value_or(0) > 0 && error > 0) {
    const double resolution = *figure.comparison->resolution;
    text.resolution =
        (figure.comparison->approximate() ? "~" : "") + measured_text(resolution, resolution);
  }
  return text;
}

constexpr int kValueDigits = 4;

// Empty if a quantile is not known.
std::string quantile_range(const DistributionSummary& summary, double tail) {
  const auto at = [&](double level) {
    const auto found = std::ranges::find_if(
        summary.quantiles, [&](const Quantile& q) { return std::abs(q.level - level) < 1e-9; });
    return found == summary.quantiles.end() ? "" : rounded_text(found->value, kValueDigits);
  };
  const std::string low = at(tail);
  const std::string high = at(1 - tail);
  if (low.empty() || high.empty()) return {};
  return low == high ? low : low + " to " + high;
}

// The last interval ends at the highest value, or at 0, which reads better than -1.2e-7.
std::string sample_sparkline(const Histogram& histogram, double highest) {
  const report::EvenShares even = report::shares_to_draw(histogram);
  if (even.width == 0) return sparkline(even.shares);
  return sparkline(even.shares, even.shares.back().value == -even.width ? 0 : highest);
}

}  // namespace

FigureText figure_text(const Figure& figure, OutputKind kind, std::uint64_t trials) {
  return kind == OutputKind::kMean ? mean_text(figure)
                                   : chance_text(figure, percent_decimals(trials));
}

std::string quantity_text(double value, OutputKind kind) {
  return kind == OutputKind::kMean ? rounded_text(value) : percent_text(value, 3);
}

std::string estimate_text(double value, OutputKind kind, Basis basis, bool is_rounded) {
  const bool is_extreme = kind != OutputKind::kMean && (value == 0 || value == 1);
  if (basis == Basis::kSimulation) {
    if (is_extreme) return value == 0 ? "no trial" : "all trials";
    return '~' + quantity_text(value, kind);
  }
  const bool is_near = is_extreme && basis == Basis::kFormula && is_rounded;
  return is_near ? near_certainty_text(value) : quantity_text(value, kind);
}

std::string best_text(const Figure& figure, OutputKind kind) {
  const std::optional<double> best = figure.best();
  return best ? estimate_text(*best, kind, figure.basis(), figure.rounded_formula) : "";
}

std::string near_certainty_text(double chance) {
  return chance == 0 ? "<0.0000001%" : ">99.9999999%";
}

bool can_occur(const Share& share) {
  return share.count != 0 || share.figure.best().value_or(0) != 0;
}

std::string sparkline(std::span<const Outcome> entries, std::optional<double> top) {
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
  if (high < entries.back().value) return text + " ≥" + rounded_text(high, kValueDigits);
  return text + ' ' + rounded_text(top.value_or(high), kValueDigits);
}

std::string distribution_text(const DistributionResult& distribution) {
  const bool is_exact = distribution.exact && !distribution.table.empty();
  const std::optional<DistributionSummary>& summary =
      is_exact ? distribution.exact : distribution.sampled;
  if (!summary || summary->lowest == summary->highest) return {};
  std::string text =
      fmt::format("{}   sd {}",
                  is_exact ? sparkline(distribution.table)
                           : sample_sparkline(distribution.histogram, summary->highest),
                  rounded_text(summary->deviation, 3));
  bool is_complete = true;
  for (const auto& [name, tail] :
       {std::pair{"median", 0.5}, {"middle 50%:", 0.25}, {"90%:", 0.05}}) {
    const std::string range = quantile_range(*summary, tail);
    is_complete &= !range.empty();
    text += fmt::format(", {} {}", name, range.empty() ? "unknown" : range);
  }
  return is_complete ? text : text + " (an old checkpoint's bins are too wide)";
}

}  // namespace truehit
