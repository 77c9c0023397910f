// Which of two formulas a log favours, and how long a log could tell them apart.
#pragma once

#include "engine/commands/fit/forecast.h"

namespace truehit::fitting {

// The forecasts are of the same events. `extra_unknowns` is how many more unknowns the first one
// has. RivalFit::rival is left empty.
RivalFit compare(const Observations& seen, const Forecast& first, const Forecast& rival,
                 double extra_unknowns, double alpha);

}  // namespace truehit::fitting
