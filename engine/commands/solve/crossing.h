// Finds where, between two values of a real input, something stops being true of the figure.
#pragma once

#include <functional>

#include "engine/commands/solve/solve.h"

namespace truehit {

struct Crossing {
  std::function<bool(const Probe&)> holds;
  // If it is given, its size says how far a figure is from the crossing. It only guides the search.
  std::function<double(const Reading&)> distance;
  double width = 0;  // that is near enough. With 0 the ends become neighbouring doubles.
};

// `holds` is true of `ends.low` and false of `ends.high`, whichever is the lower, and so it is of
// the result.
ProbeRange narrowed(ProbeRange ends, const Crossing& crossing,
                    const std::function<Probe(double)>& probe);

}  // namespace truehit
