// Each unknown's estimate and interval, from its profile likelihood.
#pragma once

#include <span>

#include "engine/commands/fit/search/optimiser.h"

namespace truehit::fitting {

// Starts from the best point of the optimiser's likelihood. Fills in the group's own places in
// `unknowns`, and returns the estimates.
Point profile_group(const Optimiser& optimiser, double confidence,
                    std::span<FittedUnknown> unknowns);

}  // namespace truehit::fitting
