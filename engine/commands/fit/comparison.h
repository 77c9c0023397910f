// Which of two formulas a log favours, and how long a log could tell them apart.
#pragma once

#include "engine/commands/fit/forecast.h"

namespace truehit::fitting {

// Both forecasts are of the same events. `spare_unknowns` is how many more the first one fitted.
// Leaves RivalFit::rival empty.
RivalFit compare(const Observations& seen, const Forecast& first, const Forecast& rival,
                 double spare_unknowns, double alpha);

}  // namespace truehit::fitting
