// Maximises the likelihood over some of the unknowns, by line searches.
#pragma once

#include <cstddef>
#include <vector>

#include "engine/commands/fit/curve.h"
#include "engine/commands/fit/likelihood.h"

namespace truehit::fitting {

// How one unknown is searched.
struct Dimension {
  std::vector<double> values;  // of a bool or a choice: all are tried. Empty for a number.
  AxisTransform axis;          // of a number
  double step = 0.1;           // the distance on the axis over which the log-likelihood falls by 2

  bool is_number() const { return values.empty(); }
  std::size_t scan_steps() const;
};

class Optimiser {
 public:
  Optimiser(const Hypothesis& hypothesis, Likelihood& likelihood);

  const std::vector<Dimension>& dimensions() const { return dimensions_; }

  // The likelihood as one unknown moves and the others stay.
  Curve along(std::size_t unknown, const Point& from) const;

  // Scans each unknown's whole range, then maximises locally. Throws the rule's error if the rule
  // refuses every point that was tried.
  void find_maximum();

  // Moves the `free` unknowns of `point` to a local maximum.
  void maximise(Point& point, UnknownSet free) const;

 private:
  void scan_each(Point& point);
  void maximise_numbers(Point& point, UnknownSet free) const;
  void search_along(Point& point, const Point& direction) const;

  Likelihood& likelihood_;
  std::vector<Dimension> dimensions_;
  Point start_;
};

}  // namespace truehit::fitting
