// The goodness-of-fit test of a sampled histogram against an exact distribution.
#pragma once

#include <cstdint>
#include <span>

#include "engine/methods/tally/histogram.h"
#include "engine/methods/tally/outcome.h"

namespace truehit {

// The p-value is valid at any expected counts, and 0 if a value came up that `exact` lacks. The
// values of `exact` must ascend. Up to `strays` trials are forgiven, as in strays.h.
double histogram_p_value(const Histogram& histogram, std::span<const Outcome> exact,
                         std::uint64_t strays = 0);

}  // namespace truehit
