#include "engine/report/charts/chart_scale.h"

#include <algorithm>
#include <cmath>

#include "engine/text/number_format.h"
#include "engine/text/strings.h"

namespace truehit::report {
namespace {

constexpr double kLargestPlotted = 1e300;  // so that no span overflows
constexpr std::size_t kWidestTick = 22;

double round_step(double least) {
  const double unit = std::pow(10, std::floor(std::log10(least)));
  for (const double times : {1, 2, 5}) {
    if (times * unit >= least * (1 - 1e-9)) return times * unit;
  }
  return 10 * unit;
}

// Room around a lone value, or around values that differ only by rounding.
Extent opened(Extent extent, bool is_chance) {
  if (extent.low > extent.high) return {0, 1};
  const double size = std::max(std::abs(extent.low), std::abs(extent.high));
  if (extent.high - extent.low > std::max(size * 1e-9, 1 / kLargestPlotted)) return extent;
  const double room = size > 1 / kLargestPlotted ? size / 10 : 1;
  const Extent wider{extent.low - room, extent.high + room};
  if (!is_chance || extent.low < 0 || extent.high > 1) return wider;
  return {std::max(wider.low, 0.0), std::min(wider.high, 1.0)};
}

}  // namespace

void Extent::add(double value) {
  value = std::clamp(value, -kLargestPlotted, kLargestPlotted);
  low = std::min(low, value);
  high = std::max(high, value);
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

Scale make_scale(const ChartAxis& axis, Extent extent, double most, Ends ends, bool whole) {
  const bool is_named = !axis.names.empty();
  extent = is_named ? Extent{-0.5, static_cast<double>(axis.names.size()) - 0.5}
                    : opened(extent, axis.percent);
  double step = round_step((extent.high - extent.low) / most);
  if (is_named || whole) step = std::max(step, 1.0);
  constexpr double kSlack = 1e-6;  // of a step, so that rounding neither adds nor drops a tick
  if (ends == Ends::kAtTicks && !is_named) {
    extent = {std::floor(extent.low / step + kSlack) * step,
              std::ceil(extent.high / step - kSlack) * step};
  }
  Scale scale{axis.label, extent.low, extent.high};
  const auto last = static_cast<std::int64_t>(std::floor(extent.high / step + kSlack));
  for (auto i = static_cast<std::int64_t>(std::ceil(extent.low / step - kSlack)); i <= last; ++i) {
    const double value = static_cast<double>(i) * step;
    scale.ticks.push_back({value, shortened(printable(axis_text(axis, value, 12)), kWidestTick)});
  }
  return scale;
}

}  // namespace truehit::report
