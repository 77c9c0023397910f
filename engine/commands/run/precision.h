// Rolls a case until its intervals are narrow enough, and keeps their coverage.
//
// Stopping at the first narrow interval would favour samples that happen to look tight. So a pilot,
// whose trials count for nothing else, fixes the sizes at which the sample is looked at, and the
// looks share each level. Whichever look ends the case, the chance that it errs is at most the
// chance that any does, which is at most the whole level. See docs/internals/statistics.md.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/commands/run/case_roller.h"
#include "engine/evaluate/evaluation.h"

namespace truehit {

struct PrecisionGoal {
  double target = 0;
  std::uint64_t most_trials = 0;
  Levels levels;
};

// Gives the levels that are left for judging the sample. Throws Interrupted on a stop.
Levels roll_to_precision(Evaluation& evaluation, CaseRoller& roller, const PrecisionGoal& goal);

// Whether every interval is within the target on both sides. An output with no interval is not,
// unless the solver has shown that its `given` never holds.
bool reaches_precision(const std::vector<OutputResult>& outputs, double target);

}  // namespace truehit
