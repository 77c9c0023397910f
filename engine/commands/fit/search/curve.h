// Explores a function of one number by its values alone. Floors and caps make a likelihood a
// staircase with flat ends, on which a gradient is zero almost everywhere.
#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>

#include "engine/commands/fit/search/axis.h"

namespace truehit::fitting {

// Scores that differ by less than this count as equal.
inline constexpr double kTie = 1e-9;

// The samples taken so far of a function to maximise, and the ways to choose more.
class Curve {
 public:
  using Samples = std::map<double, double>;  // scores by value

  Curve(std::function<double(double)> score, const Axis& axis, double start);

  const Samples& samples() const { return samples_; }
  Samples::const_iterator best() const;  // of equals, the nearest to the start

  void sample(double value);
  void raise(double value, double score);  // to a score that was found elsewhere, if it is higher

  // Samples the whole range at even steps of the axis.
  void scan();

  // Samples outwards from the start in doubling steps, until each side falls by `drop` or ends.
  void bracket(double step, double drop);

  // Likewise from the outermost samples within `drop` of the best, where none lies beyond them.
  void surround(double step, double drop);

  // Halves the gaps around the samples within `drop` of the best, until their span is cut into
  // about `parts`. The span shrinks as the best improves, so this also closes in on the maximum.
  void refine(double drop, std::size_t parts);

  // Halves each step that ends just under `floor`, past the samples that reach it. A narrow one in
  // between may rise to it again.
  void refine_under(double floor, double margin);

  // Samples the vertex of the parabola through the best sample and its neighbours.
  void sample_vertex();

  // The outermost values that score at least `floor`, and the nearest beyond them that do not,
  // narrowed by bisection. An end of `outside` is infinite if the range ends first.
  struct LevelSet {
    Interval inside;
    Interval outside;

    Interval inner_ends() const {  // infinite where the range ended first
      return {std::isinf(outside.low) ? outside.low : inside.low,
              std::isinf(outside.high) ? outside.high : inside.high};
    }
  };
  LevelSet level_set(double floor, int halvings);

 private:
  std::optional<double> between(double low, double high) const;
  void step_outwards(double from, double step, double drop);
  Interval span_above(double floor) const;

  std::function<double(double)> score_;
  Axis axis_;
  double start_;
  Samples samples_;
};

}  // namespace truehit::fitting
