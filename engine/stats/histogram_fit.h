// A whole sampled histogram against an exact distribution.
#pragma once

#include <span>

#include "engine/methods/tally/histogram.h"
#include "engine/methods/tally/outcome.h"

namespace truehit {

// Sound at any expected counts. It is 0 if a value came up that the table, which ascends, lacks.
double histogram_p_value(const Histogram& histogram, std::span<const Outcome> table);

}  // namespace truehit
