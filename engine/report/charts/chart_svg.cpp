// Draws each kind of chart.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/report/charts/bins.h"
#include "engine/report/charts/chart_frame.h"
#include "engine/report/charts/heat_map.h"

namespace truehit::report {
namespace {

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
  constexpr std::size_t kMostDots = 60;  // on a line
  const Series& series = chart.series[index];
  std::vector<ChartPoint> points = series.points;
  if (points.empty()) return;
  std::ranges::sort(points, {}, &ChartPoint::x);
  const std::string colour = fmt::format(" c{}", series.colour.value_or(index) % kMostSeries);
  const bool is_dots = series.style == Series::Style::kPoints || points.size() == 1;
  const std::string style = (is_dots                                  ? "dot"
                             : series.style == Series::Style::kDashed ? "line dashed"
                                                                      : "line") +
                            colour;
  frame.add_key(style, series.name);
  if (!is_dots) {
    frame.path("band" + colour, band_steps(frame, points));
    std::string steps;
    for (const ChartPoint& point : points) {
      if (series.style == Series::Style::kSteps && !steps.empty()) {
        steps += fmt::format("V{:.1f}", frame.y(point.y));
      }
      add_step(steps, frame.x(point.x), frame.y(point.y));
    }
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
              fmt::format("{}{} = {}: {}", chart.series.size() > 1 ? series.name + ", " : "",
                          chart.x.label, axis_text(chart.x, point.x), axis_text(chart.y, point.y)));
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

std::string draw_chart(const LineChart& chart) {
  Interval xs = kNoValues;
  Interval ys = kNoValues;
  bool whole = !chart.x.percent;
  for (const Series& series : chart.series) {
    for (const ChartPoint& point : series.points) {
      whole = whole && point.x == std::floor(point.x);
      widen(xs, point.x);
      widen(ys, point.y);
      if (!point.interval) continue;
      widen(ys, point.interval->low);
      widen(ys, point.interval->high);
    }
  }
  for (const Level& level : chart.x_levels) widen(xs, level.value);
  for (const Level& level : chart.y_levels) widen(ys, level.value);
  ChartFrame frame(chart.x, xs, whole, make_scale(chart.y, ys, kVerticalTicks, Ends::kAtTicks), {});
  for (std::size_t i = 0; i < chart.series.size(); ++i) draw_series(frame, chart, i);
  draw_levels(frame, chart);
  for (const Series& series : chart.series) {
    for (const ChartPoint& point : series.points) {
      if (point.flagged) frame.cross(frame.x(point.x), frame.y(point.y));
    }
  }
  return frame.figure(chart.title);
}

std::string draw_chart(const HeatMap& chart) {
  return heat_map_figure(chart);
}

std::string draw_chart(const HistogramChart& chart) {
  constexpr double kMostBins = 60;
  std::vector<Outcome> middles = chart.bars;
  for (Outcome& bar : middles) bar.value += chart.bin_width / 2;
  std::vector<Outcome> both = middles;
  both.insert(both.end(), chart.reference.begin(), chart.reference.end());
  std::ranges::sort(both, {}, &Outcome::value);
  const Bins bins = choose_bins(both, kMostBins, chart.bin_width);
  const std::vector<double> bars = bins.gather(middles);
  const std::vector<double> reference = bins.gather(chart.reference);

  Interval shares{0, 0};
  for (std::size_t i = 0; i < bins.count; ++i) widen(shares, std::max(bars[i], reference[i]));
  const bool whole =
      bins.step > 0 && std::fmod(bins.step, 1) == 0 && std::fmod(bins.bulk.low, 1) == 0;
  const std::string width = axis_text({.percent = chart.x.percent}, bins.width, 3);
  const ChartAxis y{bins.width > bins.step ? "share per " + width : "share", true};
  ChartAxis x = chart.x;
  const Interval range{bins.edge(0), bins.edge(bins.count)};
  const auto is_shown = [&](const Outcome& outcome) { return range.contains(outcome.value); };
  if (!std::ranges::all_of(both, is_shown)) x.label += " (end bars hold the tails)";
  ChartFrame frame(x, range, whole, make_scale(y, shares, kVerticalTicks, Ends::kAtTicks), {});
  std::string outline;
  add_step(outline, frame.x(range.low), frame.bottom());
  for (std::size_t i = 0; i < bins.count; ++i) {
    const double left = frame.x(bins.edge(i));
    const double right = frame.x(bins.edge(i + 1));
    const double inset = whole ? bins.step / 2 : 0;
    const std::string first = axis_text(chart.x, bins.edge(i) + inset);
    const std::string last = axis_text(chart.x, bins.edge(i + 1) - inset);
    if (bars[i] > 0) {
      frame.box("class=\"bar\"", left + 0.5, frame.y(bars[i]), right - 0.5, frame.bottom(),
                fmt::format("{}{}: {}", first, first == last ? "" : " to " + last,
                            axis_text(y, bars[i])));
    }
    outline += fmt::format("V{:.1f}H{:.1f}", frame.y(reference[i]), right);
  }
  if (!chart.bars.empty()) frame.add_key("bar", chart.name);
  if (!chart.reference.empty()) {
    frame.path("line c1", outline + fmt::format("V{:.1f}", frame.bottom()));
    frame.add_key("line c1", chart.reference_name);
  }
  return frame.figure(chart.title);
}

std::string draw_chart(const ChangeChart& chart) {
  Interval values = kNoValues;
  ChartAxis labels;
  for (const BeforeAndAfter& row : chart.rows) {
    widen(values, row.before);
    widen(values, row.after);
    labels.names.push_back(row.label);
  }
  std::ranges::reverse(labels.names);  // an axis runs upwards
  const double margin = chart.rows.empty() ? 0 : (values.high - values.low) / 20;
  const auto rows = static_cast<double>(std::max<std::size_t>(chart.rows.size(), 1));
  ChartFrame frame(chart.x, {values.low - margin, values.high + margin}, false,
                   make_scale(labels, kNoValues, rows, Ends::kAtData), {.height = 60 + 20 * rows});
  double place = rows;
  for (const BeforeAndAfter& row : chart.rows) {
    const double y = frame.y(--place);
    const std::string tip = fmt::format("{}: {} to {}", row.label, axis_text(chart.x, row.before),
                                        axis_text(chart.x, row.after));
    frame.line("line c0", frame.x(row.before), y, frame.x(row.after), y);
    frame.dot("ring c1", frame.x(row.before), y, 4, tip);
    frame.dot("dot c0", frame.x(row.after), y, 4, tip);
  }
  // The colours are those of a diff's histograms, whose outline is before and whose bars are after.
  frame.add_key("ring c1", "before");
  frame.add_key("dot c0", "after");
  return frame.figure(chart.title);
}

}  // namespace
}  // namespace truehit::report

std::string truehit::chart_figure(const Chart& chart) {
  return std::visit([](const auto& one) { return report::draw_chart(one); }, chart);
}
