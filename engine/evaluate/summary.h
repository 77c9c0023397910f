// The deviation, extremes and quantiles of a sample or of an exact distribution.
#pragma once

#include <span>
#include <vector>

#include "engine/evaluate/figure.h"
#include "engine/methods/tally/outcome.h"
#include "engine/methods/tally/tally.h"

namespace truehit {

// A table or tally given to these needs at least one value.
DistributionSummary summarize(std::span<const Outcome> table);
DistributionSummary summarize(const OutputTally& tally);
double deviation_of(std::span<const Outcome> table);
double deviation_of(const OutputTally& tally);

// The mean of the absolute values.
double mean_magnitude(std::span<const Outcome> table);

// The histogram as a table of shares. A bin counts as its middle.
std::vector<Outcome> shares_of(const OutputTally& tally);

}  // namespace truehit
