// A range of values that holds the true one with some stated confidence.
#pragma once

namespace truehit {

struct Interval {
  double low = 0;
  double high = 0;

  bool contains(double value) const { return low <= value && value <= high; }
  bool operator==(const Interval&) const = default;
};

}  // namespace truehit
