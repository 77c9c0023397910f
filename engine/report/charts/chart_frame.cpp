#include "engine/report/charts/chart_frame.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/report/document/markup.h"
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

Scale log_scale(const ChartAxis& axis, Interval range, double most) {
  const auto first = static_cast<int>(std::floor(std::log10(range.low)));
  const auto last = static_cast<int>(std::ceil(std::log10(range.high)));
  const auto stride = static_cast<int>(std::ceil((last - first) / most));
  Scale scale{.label = axis.label + " (log scale)",
              .low = std::pow(10, first),
              .high = std::pow(10, last),
              .is_log = true};
  for (int power = first; power <= last; power += stride) {
    scale.ticks.push_back({std::pow(10, power), axis_text(axis, std::pow(10, power))});
  }
  return scale;
}

std::string tip_element(std::string_view tip) {
  return tip.empty() ? "" : "<title>" + markup_text(tip) + "</title>";
}

std::string fitted_label(std::string_view text, double width) {
  return shortened(printable(text), static_cast<std::size_t>(width / ChartFrame::kCharacter));
}

}  // namespace

void widen(Interval& range, double value) {
  value = std::clamp(value, -kLargestPlotted, kLargestPlotted);
  range = {std::min(range.low, value), std::max(range.high, value)};
}

void widen_to_cells(Interval& range, const HeatMap& map) {
  for (const HeatCell& cell : map.cells) {
    if (cell.value) widen(range, *cell.value);
  }
}

double Scale::fraction(double value) const {
  if (is_log) return std::log(std::clamp(value, low, high) / low) / std::log(high / low);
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
  constexpr double kWideRatio = 200;
  if (axis.may_be_log && range.low > 1e-100 && range.high < 1e100 &&
      range.high > kWideRatio * range.low) {
    return log_scale(axis, range, most);
  }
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

ChartFrame::ChartFrame(const ChartAxis& x, Interval range, bool whole, Scale y, Shape shape)
    : y_(std::move(y)),
      height_(shape.height),
      left_((y_.label.empty() ? 10 : 28) + kCharacter * y_.widest_label()),
      right_(kWidth - shape.right_margin),
      bottom_(shape.height - 40) {
  for (int most = 12; most >= 2; --most) {
    x_ = make_scale(x, range, most, Ends::kAtData, whole);
    const double needed =
        kCharacter * (x_.widest_label() + 2) * static_cast<double>(x_.ticks.size());
    if (needed <= right_ - left_) break;
  }
  draw_axes(shape.has_grid);
}

void ChartFrame::draw_axes(bool has_grid) {
  for (const Tick& tick : y_.ticks) {
    if (has_grid) line("grid", left_, y(tick.value), right_, y(tick.value));
    text("end", left_ - 6, y(tick.value) + 4, tick.label);
  }
  for (const Tick& tick : x_.ticks) {
    line("axis", x(tick.value), bottom_, x(tick.value), bottom_ + 4);
    const double half = kCharacter * static_cast<double>(display_width(tick.label)) / 2;
    text("", std::min(x(tick.value), kWidth - half), bottom_ + 17, tick.label);
  }
  line("axis", left_, bottom_, right_, bottom_);
  text("label", (left_ + right_) / 2, height_ - 5, fitted_label(x_.label, right_ - left_));
  vertical_text(11, y_.label);
}

void ChartFrame::line(std::string_view style, double x1, double y1, double x2, double y2) {
  path(style, fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", x1, y1, x2, y2));
}

void ChartFrame::path(std::string_view style, std::string_view steps) {
  if (!steps.empty()) marks_ += fmt::format("<path class=\"{}\" d=\"{}\"/>\n", style, steps);
}

void ChartFrame::dot(std::string_view style, double x, double y, double radius,
                     std::string_view tip) {
  marks_ += fmt::format("<circle class=\"{}\" cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{}\">{}</circle>\n",
                        style, x, y, radius, tip_element(tip));
}

void ChartFrame::box(std::string_view attribute, double x1, double y1, double x2, double y2,
                     std::string_view tip) {
  marks_ += fmt::format(
      "<rect {} x=\"{:.2f}\" y=\"{:.2f}\" width=\"{:.2f}\" height=\"{:.2f}\">{}</rect>\n",
      attribute, x1, y1, std::max(x2 - x1, 0.0), std::max(y2 - y1, 0.0), tip_element(tip));
}

void ChartFrame::cross(double x, double y) {
  const std::string steps = fmt::format("M{:.1f} {:.1f}l7 7m0 -7l-7 7", x - 3.5, y - 3.5);
  path("halo", steps);
  path("cross", steps);
  if (!std::exchange(has_cross_, true)) add_key("cross", "failed");
}

void ChartFrame::text(std::string_view style, double x, double y, std::string_view content) {
  marks_ += fmt::format("<text class=\"{}\" x=\"{:.1f}\" y=\"{:.1f}\">{}</text>\n", style, x, y,
                        markup_text(content));
}

void ChartFrame::vertical_text(double x, std::string_view content) {
  if (content.empty()) return;
  marks_ += fmt::format("<g transform=\"translate({:.1f} {:.1f}) rotate(-90)\">", x,
                        (kTop + bottom_) / 2);
  text("label", 0, 0, fitted_label(content, bottom_));
  marks_ += "</g>\n";
}

void ChartFrame::add_key(std::string_view style, std::string_view name) {
  if (name.empty()) return;
  legend_ += fmt::format("<span><i class=\"{}\"></i>{}</span>", style, markup_text(name));
}

std::string ChartFrame::figure(std::string_view title) const {
  return fmt::format(
      "<figure>\n<figcaption>{0}</figcaption>\n<div class=\"legend\">{1}</div>\n"
      "<svg viewBox=\"0 0 {2} {3}\" role=\"img\" aria-label=\"{0}\">\n{4}</svg>\n</figure>\n",
      markup_text(title), legend_, kWidth, height_, marks_);
}

}  // namespace truehit::report
