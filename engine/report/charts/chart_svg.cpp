#include "engine/report/charts/chart_svg.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/report/charts/chart_bins.h"
#include "engine/report/charts/chart_frame.h"

namespace truehit::report {
namespace {

constexpr double kUprightTicks = 6;

void add_step(std::string& steps, double x, double y) {
  steps += fmt::format("{}{:.1f} {:.1f}", steps.empty() ? 'M' : 'L', x, y);
}

std::string band_steps(const ChartFrame& frame, const std::vector<ChartPoint>& points) {
  std::string steps;
  for (const ChartPoint& point : points) {
    if (point.interval) add_step(steps, frame.x(point.x), frame.y(point.interval->high));
  }
  std::for_each(points.rbegin(), points.rend(), [&](const ChartPoint& point) {
    if (point.interval) add_step(steps, frame.x(point.x), frame.y(point.interval->low));
  });
  return steps;
}

void draw_series(ChartFrame& frame, const LineChart& chart, std::size_t index) {
  constexpr std::size_t kColours = 6;
  constexpr std::size_t kMostDots = 60;  // on a line
  const Series& series = chart.series[index];
  std::vector<ChartPoint> points = series.points;
  if (points.empty()) return;
  std::ranges::sort(points, {}, &ChartPoint::x);
  const std::string colour = fmt::format(" c{}", index % kColours);
  const bool is_dots = series.style == Series::Style::kPoints || points.size() == 1;
  const std::string style = (is_dots                                  ? "dot"
                             : series.style == Series::Style::kDashed ? "line dashed"
                                                                      : "line") +
                            colour;
  frame.add_key(style, series.name);
  if (!is_dots) {
    frame.path("band" + colour, band_steps(frame, points));
    std::string steps;
    for (const ChartPoint& point : points) add_step(steps, frame.x(point.x), frame.y(point.y));
    frame.path(style, steps);
    if (series.style == Series::Style::kDashed || points.size() > kMostDots) return;
  }
  for (const ChartPoint& point : points) {
    const double x = frame.x(point.x);
    if (is_dots && point.interval) {
      frame.line("whisker" + colour, x, frame.y(point.interval->low), x,
                 frame.y(point.interval->high));
    }
    frame.dot("dot" + colour, x, frame.y(point.y), is_dots ? 3 : 2.5,
              fmt::format("{} = {}: {}", chart.x.label, axis_text(chart.x, point.x),
                          axis_text(chart.y, point.y)));
  }
}

void draw_levels(ChartFrame& frame, const LineChart& chart) {
  for (const Level& level : chart.y_levels) {
    const double y = frame.y(level.value);
    frame.line("level", frame.left(), y, frame.right(), y);
    frame.text("note start", frame.left() + 4, y < 30 ? y + 13 : y - 5, level.label);
  }
  double baseline = frame.bottom() - 6;
  for (const Level& level : chart.x_levels) {
    const double x = frame.x(level.value);
    const bool is_left = x < (frame.left() + frame.right()) / 2;
    frame.line("level", x, ChartFrame::top(), x, frame.bottom());
    frame.text(is_left ? "note start" : "note end", is_left ? x + 4 : x - 4, baseline, level.label);
    baseline -= 14;
  }
}

std::string figure_of(const LineChart& chart) {
  Extent xs;
  Extent ys;
  bool whole = !chart.x.percent;
  for (const Series& series : chart.series) {
    for (const ChartPoint& point : series.points) {
      whole = whole && point.x == std::floor(point.x);
      xs.add(point.x);
      ys.add(point.y);
      if (!point.interval) continue;
      ys.add(point.interval->low);
      ys.add(point.interval->high);
    }
  }
  for (const Level& level : chart.x_levels) xs.add(level.value);
  for (const Level& level : chart.y_levels) ys.add(level.value);
  ChartFrame frame(chart.x, xs, whole, make_scale(chart.y, ys, kUprightTicks, Ends::kAtTicks), {});
  for (std::size_t i = 0; i < chart.series.size(); ++i) draw_series(frame, chart, i);
  draw_levels(frame, chart);
  for (const Series& series : chart.series) {
    for (const ChartPoint& point : series.points) {
      if (point.flagged) frame.cross(frame.x(point.x), frame.y(point.y));
    }
  }
  return frame.figure(chart.title);
}

// Through five colours of viridis (van der Walt and Smith), whose lightness rises evenly, so that
// it reads in grey and with any kind of colour blindness.
std::string heat_fill(double fraction) {
  constexpr std::array<std::array<double, 3>, 5> kStops{
      {{68, 1, 84}, {59, 82, 139}, {33, 145, 140}, {94, 201, 98}, {253, 231, 37}}};
  const double place = fraction * (kStops.size() - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(place), kStops.size() - 2);
  const auto channel = [&](std::size_t i) {
    return std::lround(
        std::lerp(kStops[stop][i], kStops[stop + 1][i], place - static_cast<double>(stop)));
  };
  return fmt::format("fill=\"#{:02x}{:02x}{:02x}\"", channel(0), channel(1), channel(2));
}

void draw_colour_bar(ChartFrame& frame, const Scale& colours) {
  constexpr int kSteps = 48;
  const double left = frame.right() + 10;
  const auto y = [&](double part) { return std::lerp(frame.bottom(), ChartFrame::top(), part); };
  for (int i = 0; i < kSteps; ++i) {
    frame.box(heat_fill((i + 0.5) / kSteps), left, y((i + 1.0) / kSteps), left + 10,
              y(1.0 * i / kSteps));
  }
  for (const Tick& tick : colours.ticks) {
    frame.text("start", left + 14, y(colours.fraction(tick.value)) + 4, tick.label);
  }
  frame.upright_text(ChartFrame::kWidth - 4, colours.label);
}

std::string figure_of(const HeatMap& chart) {
  Extent values;
  for (const HeatCell& cell : chart.cells) values.add(cell.value);
  const Scale colours = make_scale(chart.colour, values, kUprightTicks, Ends::kAtTicks);
  ChartFrame frame(
      chart.x, {}, true, make_scale(chart.y, {}, 12, Ends::kAtData),
      {.right_margin = 44 + ChartFrame::kCharacter * colours.widest_label(), .has_grid = false});
  for (const HeatCell& cell : chart.cells) {
    const auto column = static_cast<double>(cell.column);
    const auto row = static_cast<double>(cell.row);
    const double left = frame.x(column - 0.5);
    const double right = frame.x(column + 0.5);
    const double top = frame.y(row + 0.5);
    const double bottom = frame.y(row - 0.5);
    const double fraction = colours.fraction(cell.value);
    constexpr double kOverlap = 0.05;  // or rounding would leave seams
    frame.box(
        heat_fill(fraction), left, top, right + kOverlap, bottom + kOverlap,
        fmt::format("{} = {}, {} = {}: {}", chart.x.label, axis_text(chart.x, column),
                    chart.y.label, axis_text(chart.y, row), axis_text(chart.colour, cell.value)));
    // 99.96% must not read as certain.
    const bool is_nearly_all = chart.colour.percent && cell.value >= 0.9995 && cell.value < 1;
    const std::string value = is_nearly_all ? ">99.9%" : axis_text(chart.colour, cell.value, 3);
    const double width = ChartFrame::kCharacter * static_cast<double>(value.size());
    if (right - left >= std::max(width, 36.0) && bottom - top >= 14) {
      frame.text(fraction < 0.55 ? "on-dark" : "on-light", frame.x(column), frame.y(row) + 3.5,
                 value);
    }
  }
  for (const HeatCell& cell : chart.cells) {
    if (!cell.flagged) continue;
    const auto column = static_cast<double>(cell.column);  // to one side of any text
    frame.cross(std::min(frame.x(column), frame.x(column - 0.5) + 5),
                frame.y(static_cast<double>(cell.row)));
  }
  draw_colour_bar(frame, colours);
  return frame.figure(chart.title);
}

std::string bin_text(const ChartAxis& axis, const ChartBins& bins, double low) {
  const double inset = bins.whole ? 0.5 : 0;
  const std::string first = axis_text(axis, low + inset);
  const std::string last = axis_text(axis, low + bins.width - inset);
  return first == last ? first : first + " to " + last;
}

std::string figure_of(const HistogramChart& chart) {
  const ChartBins bins = gather_bins(chart);
  const auto edge = [&](std::size_t i) { return bins.start + bins.width * static_cast<double>(i); };
  Extent shares{0, 0};
  for (const double share : bins.bars) shares.add(share);
  for (const double share : bins.reference) shares.add(share);
  const bool is_binned = !bins.whole || bins.width > 1;
  const ChartAxis y{
      is_binned ? "share per " + axis_text({.percent = chart.x.percent}, bins.width, 3) : "share",
      true};
  ChartAxis x = chart.x;
  if (bins.has_tails) x.label += " (end bars hold the tails)";
  ChartFrame frame(x, {edge(0), edge(bins.bars.size())}, bins.whole,
                   make_scale(y, shares, kUprightTicks, Ends::kAtTicks), {});
  std::string outline;
  add_step(outline, frame.x(edge(0)), frame.bottom());
  for (std::size_t i = 0; i < bins.bars.size(); ++i) {
    const double left = frame.x(edge(i));
    const double right = frame.x(edge(i + 1));
    if (bins.bars[i] > 0) {
      frame.box("class=\"bar\"", left + 0.5, frame.y(bins.bars[i]), right - 0.5, frame.bottom(),
                bin_text(chart.x, bins, edge(i)) + ": " + axis_text(y, bins.bars[i]));
    }
    outline += fmt::format("V{:.1f}H{:.1f}", frame.y(bins.reference[i]), right);
  }
  if (!chart.bars.empty()) frame.add_key("bar", chart.name);
  if (!chart.reference.empty()) {
    frame.path("line c1", outline + fmt::format("V{:.1f}", frame.bottom()));
    frame.add_key("line c1", chart.reference_name);
  }
  return frame.figure(chart.title);
}

std::string figure_of(const ChangeChart& chart) {
  Extent values;
  ChartAxis labels;
  for (const BeforeAndAfter& row : chart.rows) {
    values.add(row.before);
    values.add(row.after);
    labels.names.push_back(row.label);
  }
  std::ranges::reverse(labels.names);  // an axis runs upwards
  const double room = chart.rows.empty() ? 0 : (values.high - values.low) / 20;
  const auto rows = static_cast<double>(std::max<std::size_t>(chart.rows.size(), 1));
  ChartFrame frame(chart.x, {values.low - room, values.high + room}, false,
                   make_scale(labels, {}, rows, Ends::kAtData), {.height = 60 + 20 * rows});
  double place = rows;
  for (const BeforeAndAfter& row : chart.rows) {
    const double y = frame.y(--place);
    const std::string tip = fmt::format("{}: {} to {}", row.label, axis_text(chart.x, row.before),
                                        axis_text(chart.x, row.after));
    frame.line("line c0", frame.x(row.before), y, frame.x(row.after), y);
    frame.dot("ring c0", frame.x(row.before), y, 4, tip);
    frame.dot("dot c1", frame.x(row.after), y, 4, tip);
  }
  frame.add_key("ring c0", "before");
  frame.add_key("dot c1", "after");
  return frame.figure(chart.title);
}

}  // namespace

std::string chart_figure(const Chart& chart) {
  return std::visit([](const auto& one) { return figure_of(one); }, chart);
}

}  // namespace truehit::report
