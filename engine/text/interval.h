// A stretch of the number line: a declared range, a target or a confidence interval.
#pragma once

#include <limits>

namespace truehit {

// The numbers from `low` to `high`, both included. An open end is infinite.
struct Interval {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();

  bool contains(double value) const { return low <= value && value <= high; }
  bool operator==(const Interval&) const = default;
};

}  // namespace truehit
