// Observed against expected: in all, in each group, and by predicted chance.
#pragma once

#include <vector>

#include "engine/commands/fit/forecast.h"

namespace truehit::fitting {

// Fills in the events, the p-values and the verdict of `result`. The totals, the groups and the
// calibration each get an equal part of `alpha`, which their tests share equally.
void test_counts(const Observations& seen, const std::vector<Event>& events,
                 const Forecast& forecast, double alpha, const Control& control,
                 HypothesisFit& result);

}  // namespace truehit::fitting
