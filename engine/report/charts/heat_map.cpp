#include "engine/report/charts/heat_map.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "engine/report/charts/chart_frame.h"
#include "engine/report/document/markup.h"
#include "engine/text/numbers.h"

namespace truehit::report {
namespace {

// A colour between five of viridis (van der Walt and Smith), whose lightness rises evenly, so that
// it reads in grey and with any kind of colour blindness.
std::string heat_colour(double fraction) {
  constexpr std::array<std::array<double, 3>, 5> kStops{
      {{68, 1, 84}, {59, 82, 139}, {33, 145, 140}, {94, 201, 98}, {253, 231, 37}}};
  const double place = fraction * (kStops.size() - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(place), kStops.size() - 2);
  const auto channel = [&](std::size_t i) {
    return std::lround(
        std::lerp(kStops[stop][i], kStops[stop + 1][i], place - static_cast<double>(stop)));
  };
  return fmt::format("#{:02x}{:02x}{:02x}", channel(0), channel(1), channel(2));
}

std::string heat_fill(double fraction) {
  return "fill=\"" + heat_colour(fraction) + '"';
}

const char* ink_on(double fraction) {
  return fraction < 0.55 ? "on-dark" : "on-light";
}

// 99.96% must not read as certain.
std::string cell_text(const ChartAxis& colour, double figure) {
  const bool is_nearly_all = colour.percent && figure >= 0.9995 && figure < 1;
  return is_nearly_all ? ">99.9%" : axis_text(colour, figure, 3);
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

std::string heat_picture(const HeatMap& chart, const Scale& colours) {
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
    const std::string value = cell_text(chart.colour, figure);
    const double width = ChartFrame::kCharacter * static_cast<double>(value.size());
    if (right - left >= std::max(width, 36.0) && bottom - top >= 14) {
      frame.text(ink_on(fraction), frame.x(column), frame.y(row) + 3.5, value);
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

std::string table_cell(const HeatMap& chart, const Scale& colours, const HeatCell& cell) {
  const char* mark = cell.flagged ? " missed" : "";
  if (!cell.value) return fmt::format("<td class=\"n faint{}\">none</td>", mark);
  const double fraction = colours.fraction(*cell.value);
  return fmt::format(R"(<td class="n {}{}" style="background:{}" data-value="{}">{}</td>)",
                     ink_on(fraction), mark, heat_colour(fraction), number_text(*cell.value),
                     markup_text(cell_text(chart.colour, *cell.value)));
}

// The axis with more names runs down the page.
std::string heat_table(const HeatMap& chart, const Scale& colours) {
  constexpr std::size_t kMostLevelNames = 6;
  const bool is_flipped = chart.x.names.size() > chart.y.names.size();
  const ChartAxis& down = is_flipped ? chart.x : chart.y;
  const ChartAxis& across = is_flipped ? chart.y : chart.x;
  std::vector<std::map<std::size_t, const HeatCell*>> rows(down.names.size());
  for (const HeatCell& cell : chart.cells) {
    rows.at(is_flipped ? cell.column : cell.row)[is_flipped ? cell.row : cell.column] = &cell;
  }
  std::string html =
      fmt::format("<figure class=\"wide\">\n<figcaption>{}</figcaption>\n<div class=\"legend\">",
                  markup_text(chart.title));
  for (const Tick& tick : colours.ticks) {
    html += fmt::format(R"(<span><i class="swatch" style="background:{}"></i>{}</span>)",
                        heat_colour(colours.fraction(tick.value)), markup_text(tick.label));
  }
  if (std::ranges::any_of(chart.cells, &HeatCell::flagged)) {
    html += "<span><b>!</b> failed</span>";
  }
  html +=
      fmt::format("</div>\n<div class=\"table{}\"><table>\n<thead><tr><th>{}</th>",
                  across.names.size() > kMostLevelNames ? " turned" : "", markup_text(down.label));
  for (const std::string& name : across.names) {
    html += fmt::format("<th class=\"n\"><span>{}</span></th>", markup_text(name));
  }
  html += "</tr></thead>\n<tbody>\n";
  for (std::size_t row = 0; row < rows.size(); ++row) {
    html += fmt::format("<tr><td>{}</td>", markup_text(down.names[row]));
    for (std::size_t column = 0; column < across.names.size(); ++column) {
      const auto cell = rows[row].find(column);
      html += cell == rows[row].end() ? "<td></td>" : table_cell(chart, colours, *cell->second);
    }
    html += "</tr>\n";
  }
  return html + "</tbody></table></div>\n</figure>\n";
}

}  // namespace

std::string heat_map_figure(const HeatMap& chart) {
  // A table has a cell for every pair of names, even where few of them meet.
  constexpr std::size_t kMostTableCells = 50'000;
  Interval values = chart.colour_range.value_or(kNoValues);
  widen_to_cells(values, chart);
  const Scale colours = make_scale(chart.colour, values, kVerticalTicks, Ends::kAtTicks);
  const bool fits = chart.x.names.size() * chart.y.names.size() <= kMostTableCells;
  return chart.has_long_names && fits ? heat_table(chart, colours) : heat_picture(chart, colours);
}

}  // namespace truehit::report
