// What the three methods found of one output, before any verdict.
#pragma once

#include <optional>

#include "engine/methods/exact/solve.h"
#include "engine/methods/program/program.h"
#include "engine/methods/tally/tally.h"

namespace truehit {

struct Evidence {
  const Output& output;
  const OutputTally& tally;
  const ExactOutput* exact = nullptr;  // null unless it was solved
  std::optional<double> formula;
  Interval bounds;            // of its values, whatever is drawn
  bool loose_bounds = false;  // whether they may lie far past any value that will come up

  bool has_table() const { return exact != nullptr && !exact->table.empty(); }

  // How far apart two analytic values of its rate or mean may be and still match.
  double slack() const;
};

// The same for any figure whose values have this mean magnitude.
constexpr double analytic_slack(double magnitude) {
  return 1e-9 * magnitude + 1e-15;
}

// The same for the mean of a solved output.
double exact_slack(const ExactOutput& exact);

// Ranges allow for a loop that runs to its limit, and for a normal draw far out in its tail.
bool has_loose_bounds(const Program& program);

// The chances of a false alarm that one case may spend.
struct Levels {
  double test = 0;      // on each test
  double interval = 0;  // on each interval that it shows: 0.05 for 95%
};

}  // namespace truehit
