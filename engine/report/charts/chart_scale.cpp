#include "engine/report/charts/chart_scale.h"

#include <algorithm>
#include <cmath>

#include "engine/text/number_format.h"
#include "engine/text/strings.h"

namespace truehit::report {
namespace {

constexpr std::size_t kWidestTick = 22;

double round_step(double least) {
  const double unit = std::pow(10, std::floor(std::log10(least)));
  for (const double times : {1, 2, 5}) {
    if (times * unit >= least * (1 - 1e-9)) return times * unit;
  }
  return 10 * unit;
}

// Adds a margin around a lone value, or around values that differ only by rounding.
Interval with_margin(Interval range, bool is_chance) {
  if (range.low > range.high) return {0, 1};
  const double size = std::max(std::abs(range.low), std::abs(range.high));
  if (range.high - range.low > std::max(size * 1e-9, 1 / kLargestPlotted)) return range;
  const double margin = size > 1 / kLargestPlotted ? size / 10 : 1;
  const Interval wider{range.low - margin, range.high + margin};
  if (!is_chance || range.low < 0 || range.high > 1) return wider;
  return {std::max(wider.low, 0.0), std::min(wider.high, 1.0)};
}

}  // namespace

void widen(Interval& range, double value) {
  value = std::clamp(value, -kLargestPlotted, kLargestPlotted);
  range = {std::min(range.low, value), std::max(range.high, value)};
}

double Scale::fraction(double value) const {
  return (std::clamp(value, low, high) - low) / (high - low);
}

double Scale::widest_label() const {
  std::size_t widest = 1;
  for (const Tick& tick : ticks) widest = std::max(widest, display_width(tick.label));
  return static_cast<double>(widest);
}

std::string axis_text(const ChartAxis& axis, double value, int digits) {
  if (value >= 0 && value < static_cast<double>(axis.names.size())) {
    return axis.names[static_cast<std::size_t>(value)];
  }
  return axis.percent ? rounded_text(100 * value, digits) + '%' : rounded_text(value, digits);
}

Scale make_scale(const ChartAxis& axis, Interval range, double most, Ends ends, bool whole) {
  const bool is_named = !axis.names.empty();
  range = is_named ? Interval{-0.5, static_cast<double>(axis.names.size()) - 0.5}
                   : with_margin(range, axis.percent);
  double step = round_step((range.high - range.low) / most);
  if (is_named || whole) step = std::max(step, 1.0);
  constexpr double kSlack = 1e-6;  // of a step, so that rounding neither adds nor drops a tick
  if (ends == Ends::kAtTicks && !is_named) {
    range = {std::floor(range.low / step + kSlack) * step,
             std::ceil(range.high / step - kSlack) * step};
  }
  Scale scale{axis.label, range.low, range.high};
  const auto last = static_cast<std::int64_t>(std::floor(range.high / step + kSlack));
  for (auto i = static_cast<std::int64_t>(std::ceil(range.low / step - kSlack)); i <= last; ++i) {
    const double value = static_cast<double>(i) * step;
    scale.ticks.push_back({value, shortened(printable(axis_text(axis, value, 12)), kWidestTick)});
  }
  return scale;
}

}  // namespace truehit::report
