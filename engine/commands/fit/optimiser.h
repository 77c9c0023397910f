// Maximises the likelihood over some of the unknowns, one line at a time.
#pragma once

#include <cstddef>
#include <vector>

#include "engine/commands/fit/curve.h"
#include "engine/commands/fit/likelihood.h"

namespace truehit::fitting {

// How one unknown is searched.
struct Dimension {
  std::vector<double> values;  // of a bool or a choice: all are tried. Empty for a number.
  Ruler ruler;                 // of a number
  double step = 0.1;           // along the ruler, over which the likelihood falls by about 2

  bool is_number() const { return values.empty(); }
  std::size_t scan_steps() const;
};

class Climber {
 public:
  Climber(const Hypothesis& hypothesis, Likelihood& likelihood);

  const std::vector<Dimension>& dimensions() const { return dimensions_; }

  // The likelihood as one unknown moves and the others stay.
  Curve along(std::size_t unknown, const Point& from) const;

  // Scans each unknown's whole range, then climbs. Throws the rule's error if it refuses it all.
  void find_maximum();

  // Moves the `free` unknowns to the top of the hill that `point` is on.
  void climb(Point& point, UnknownSet free) const;

 private:
  void scan_each(Point& point);
  void climb_numbers(Point& point, UnknownSet free) const;
  void follow(Point& point, const Point& direction) const;

  Likelihood& likelihood_;
  std::vector<Dimension> dimensions_;
  Point start_;
};

}  // namespace truehit::fitting
