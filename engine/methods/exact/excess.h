// Why a goal outgrew the budget: where in the rule, and whether a larger budget could help.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/methods/exact/budget.h"
#include "engine/methods/program/program.h"

namespace truehit::exact {

// A step that needed more memory than any before it.
struct PeakStep {
  ValueId id = kFalse;
  double bytes = 0;
};

// The reason that an output is left unsolved. `peaks` are those of the attempt, in order, and
// `goal` is the place to name if the excess has none.
Message explain_excess(const Program& program, const OverBudget& excess,
                       const std::vector<PeakStep>& peaks, Position goal);

}  // namespace truehit::exact
