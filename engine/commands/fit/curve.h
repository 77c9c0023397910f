// Explores a function of one number by its values alone. Floors and caps make a likelihood a
// staircase with flat ends, on which a gradient is zero almost everywhere.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>

#include "engine/rule/tree.h"

namespace truehit::fitting {

// Scores this close are the same step of the staircase.
inline constexpr double kTie = 1e-9;

// Where a number may lie, and a ruler for it that is even near `centre` and logarithmic far from
// it, so that one scan serves 0..1 and the whole line alike.
struct Ruler {
  Interval range;  // finite
  double centre = 0;
  double unit = 1;
  bool whole = false;

  double place_of(double value) const;
  double value_at(double place) const;  // within the range, and whole if it must be
};

class Curve {
 public:
  using Samples = std::map<double, double>;  // scores by value

  Curve(std::function<double(double)> score, const Ruler& ruler, double start);

  const Samples& samples() const { return samples_; }
  Samples::const_iterator best() const;  // of equals, the nearest to the start

  void sample(double value);
  void raise(double value, double score);  // one that was found some other way

  // Across the whole range.
  void scan(std::size_t steps);

  // Outwards from the start in doubling steps, until each side has fallen by `drop` or has ended.
  void bracket(double step, double drop);

  // Halves the gaps around the samples within `drop` of the best, until that stretch is cut into
  // about `parts`. The stretch shrinks as the best improves, so this also closes in on the peak.
  void refine(double drop, std::size_t parts);

  // Tries the top of the parabola through the best sample and its neighbours.
  void polish();

  // The outermost values that score at least `floor`, and the nearest beyond them that do not,
  // narrowed by bisection. An end of `outside` is infinite if the range ends first.
  struct Stretch {
    Interval inside;
    Interval outside;
  };
  Stretch stretch(double floor, int halvings);

 private:
  std::optional<double> between(double low, double high) const;
  Interval hull(double floor) const;

  std::function<double(double)> score_;
  Ruler ruler_;
  double start_;
  Samples samples_;
};

}  // namespace truehit::fitting
