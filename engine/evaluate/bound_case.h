// One case with all that can be worked out before it is rolled or solved.
#pragma once

#include <optional>
#include <vector>

#include "engine/methods/program/program.h"
#include "engine/scenario/scenario.h"

namespace truehit {

struct BoundCase {
  // Throws an InputError if the case is refused, and a TrialError for a faulty closed form or
  // claim.
  BoundCase(const Rule& rule, const Case& source);

  Program program;
  std::vector<std::optional<double>> formulas;  // one for each output
  std::vector<Interval> targets;                // one for each claim
};

}  // namespace truehit
