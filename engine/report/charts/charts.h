// What a chart shows, as plain data. Only HTML draws charts, so a table or a sentence should give
// whatever a reader must not miss. Every number is finite.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/methods/tally/outcome.h"
#include "engine/text/interval.h"

namespace truehit {

inline constexpr double kLargestPlotted = 1e300;  // so that no span overflows
inline constexpr std::size_t kMostSeries = 8;     // that have colours of their own

struct ChartAxis {
  std::string label;
  bool percent = false;            // its values are chances, from 0 to 1
  std::vector<std::string> names;  // if there are any, the values 0, 1, 2... stand for them
  bool may_be_log = false;         // if its values are positive, and span several powers of ten
};

struct ChartPoint {
  double x = 0;
  double y = 0;
  std::optional<Interval> interval;  // of y: a band around a line, a whisker through a point
  bool flagged = false;              // marked as having failed
};

struct Series {
  enum class Style : std::uint8_t { kLine, kDashed, kPoints, kSteps };  // a step holds up to its x

  std::string name;  // for the legend
  Style style = Style::kLine;
  std::vector<ChartPoint> points;     // in any order
  std::optional<std::size_t> colour;  // to keep a case's from chart to chart; else by its place
};

// A line across the chart, such as a target or an answer.
struct Level {
  std::string label;
  double value = 0;

  bool operator==(const Level&) const = default;
};

struct LineChart {
  std::string title;
  ChartAxis x;
  ChartAxis y;
  std::vector<Series> series;
  std::vector<Level> x_levels;  // vertical
  std::vector<Level> y_levels;
};

struct HeatCell {
  std::size_t column = 0;       // in the names of `x`
  std::size_t row = 0;          // in the names of `y`, from the bottom
  std::optional<double> value;  // none if the case ended in an error, or has no figure
  bool flagged = false;
};

struct HeatMap {
  std::string title;
  ChartAxis x;
  ChartAxis y;
  ChartAxis colour;
  std::vector<HeatCell> cells;
  std::optional<Interval> colour_range;  // to share with other maps; else that of its cells
  bool has_long_names = false;           // so it is drawn as a table, as wide as the page
};

// Bars, and an outline to hold them against. Either may be empty. Where the values are many, both
// are gathered into the same bins, and far tails count in the end bins.
struct HistogramChart {
  std::string title;
  ChartAxis x;
  std::string name;  // of the bars
  std::vector<Outcome> bars;
  std::string reference_name;
  std::vector<Outcome> reference;
  double bin_width = 0;  // if not 0, each value of `bars` is the low edge of an interval this wide
};

struct BeforeAndAfter {
  std::string label;
  double before = 0;
  double after = 0;
};

// A row for each change, from the top. Twenty or so are the most that read well.
struct ChangeChart {
  std::string title;
  ChartAxis x;
  std::vector<BeforeAndAfter> rows;
};

using Chart = std::variant<LineChart, HeatMap, HistogramChart, ChangeChart>;

// A <figure> with a caption, a legend and an inline SVG.
std::string chart_figure(const Chart& chart);

}  // namespace truehit
