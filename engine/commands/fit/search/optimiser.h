// Climbs the likelihood from a point.
#pragma once

#include <cstddef>
#include <vector>

#include "engine/commands/fit/search/curve.h"
#include "engine/commands/fit/search/likelihood.h"

namespace truehit::fitting {

class Optimiser {
 public:
  // `likelihood` must outlive it.
  explicit Optimiser(Likelihood& likelihood);

  Likelihood& likelihood() const { return likelihood_; }
  const std::vector<Dimension>& dimensions() const { return dimensions_; }

  // The likelihood as one unknown moves and the others stay.
  Curve along(std::size_t unknown, const Point& from) const;

  // Scans each unknown's whole range and maximises locally, in turns, until neither gains. This
  // also measures each dimension's step.
  void climb(Point& point);

  // Each moves the `free` unknowns of `point` to a maximum, and returns false if it was still
  // gaining when it stopped. Line searches are quick, but stick on a staircase. A population that
  // is scattered around the point does not.
  bool maximise_by_lines(Point& point, UnknownSet free) const;
  bool maximise_by_evolution(Point& point, UnknownSet free, Random& random) const;

 private:
  void scan_each(Point& point);
  bool maximise_numbers(Point& point, UnknownSet free) const;
  void search_along(Point& point, const Point& direction) const;

  Likelihood& likelihood_;
  std::vector<Dimension> dimensions_;
};

}  // namespace truehit::fitting
