// A number's distribution on one line.
#pragma once

#include <span>
#include <string>

#include "engine/evaluate/figure.h"

namespace truehit {

// A small histogram between the values at its ends, as in "2 ▂▃▄▆▇█▇▆▄▃▂ 12". Far tails count in
// the end bars, which then read "≤2" or "≥12". The entries ascend, and their chances may have any
// sum.
std::string sparkline(std::span<const Outcome> entries);

// The histogram, deviation and quantiles: of the exact distribution if it is known, else of the
// sample. Empty if there is neither, or only one value.
std::string distribution_text(const DistributionResult& distribution);

}  // namespace truehit
