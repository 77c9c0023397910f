// Finds the values of the unknowns at which every logged number is possible. Under a floor these
// can be a millionth of the range, with a likelihood of zero all around.
//
// The search halves boxes of values. Suppose that a logged number lies in the same gap between the
// rule's values at every corner of a box. If each unknown moves them all the same way, none has
// passed over the number inside the box, and so the box is ruled out.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/commands/fit/search/axis.h"
#include "engine/commands/fit/search/likelihood.h"

namespace truehit::fitting {

struct PossibleValues {
  enum class Extent : std::uint8_t {
    kAll,         // every stretch of them has a point, or they are too common to need listing
    kOverBudget,  // there may be others
    kUnknown,     // not numbers, too many unknowns, or values that were seen to move both ways
  };
  std::vector<Point> points;
  Extent extent = Extent::kUnknown;

  bool are_none() const { return points.empty() && extent == Extent::kAll; }
};

// The budget is in seconds of one thread, but is counted rather than timed.
PossibleValues find_possible_values(Likelihood& likelihood, std::vector<Dimension> dimensions,
                                    double seconds);

}  // namespace truehit::fitting
