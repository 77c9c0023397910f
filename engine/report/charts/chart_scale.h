// An axis of a chart: the range that it spans and the values that it labels.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "engine/report/charts/charts.h"

namespace truehit::report {

inline constexpr double kLargestPlotted = 1e300;  // so that no span overflows

// The interval that holds nothing, for widen() to start from.
inline constexpr Interval kNoValues{std::numeric_limits<double>::infinity(),
                                    -std::numeric_limits<double>::infinity()};

void widen(Interval& range, double value);

struct Tick {
  double value = 0;
  std::string label;
};

struct Scale {
  std::string label;
  double low = 0;
  double high = 1;  // above `low`
  std::vector<Tick> ticks;

  // From 0 at the low end to 1 at the high end.
  double fraction(double value) const;
  double widest_label() const;  // in characters
};

enum class Ends : bool { kAtData, kAtTicks };

// Ticks at multiples of 1, 2 or 5 times a power of ten, or at the axis's names: at most about
// `most` of them. Where the data are whole numbers, so are the ticks.
Scale make_scale(const ChartAxis& axis, Interval range, double most, Ends ends, bool whole = false);

// A value as the axis words it: "12.5%", "3000" or a name.
std::string axis_text(const ChartAxis& axis, double value, int digits = 5);

}  // namespace truehit::report
