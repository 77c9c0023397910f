// Draws each kind of chart.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/report/charts/bins.h"
#include "engine/report/charts/chart_frame.h"

namespace truehit::report {
namespace {

constexpr double kVerticalTicks = 6;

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

// A colour between five of viridis (van der Walt and Smith), whose lightness rises evenly, so that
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
  frame.vertical_text(ChartFrame::kWidth - 4, colours.label);
}

std::string draw_chart(const HeatMap& chart) {
  Interval values = kNoValues;
  for (const HeatCell& cell : chart.cells) {
    if (cell.value) widen(values, *cell.value);
  }
  const Scale colours = make_scale(chart.colour, values, kVerticalTicks, Ends::kAtTicks);
  ChartFrame frame(
      chart.x, kNoValues, true, make_scale(chart.y, kNoValues, 12, Ends::kAtData),
      {.right_margin = 44 + ChartFrame::kCharacter * colours.widest_label(), .has_grid = false});
  for (const HeatCell& cell : chart.cells) {
    const auto column = static_cast<double>(cell.column);
    const auto row = static_cast<double>(cell.row);
    const double left = frame.x(column - 0.5);
    const double right = frame.x(column + 0.5);
    const double top = frame.y(row + 0.5);
    const double bottom = frame.y(row - 0.5);
    const std::string tip =
        fmt::format("{} = {}, {} = {}: ", chart.x.label, axis_text(chart.x, column), chart.y.label,
                    axis_text(chart.y, row));
    if (!cell.value) {
      frame.box(R"(fill="#888" opacity="0.25")", left, top, right, bottom, tip + "no figure");
      continue;
    }
    const double figure = *cell.value;
    const double fraction = colours.fraction(figure);
    constexpr double kOverlap = 0.05;  // so that rounding leaves no gaps between cells
    frame.box(heat_fill(fraction), left, top, right + kOverlap, bottom + kOverlap,
              tip + axis_text(chart.colour, figure));
    // 99.96% must not read as certain.
    const bool is_nearly_all = chart.colour.percent && figure >= 0.9995 && figure < 1;
    const std::string value = is_nearly_all ? ">99.9%" : axis_text(chart.colour, figure, 3);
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
