// The deviation, extremes and quantiles of a sample or of an exact distribution.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/evaluate/figure.h"
#include "engine/methods/tally/outcome.h"
#include "engine/methods/tally/tally.h"

namespace truehit {

inline constexpr std::array kQuantileLevels{0.05, 0.25, 0.5, 0.75, 0.95};

// A table or tally given to these needs at least one value. A table's quantiles are exact. A
// tally's are values that came up, within 1% of the sample's own. If it has bare bins they may lie
// between such values, and one that those bins cannot give within 1% is left out.
DistributionSummary summarize(std::span<const Outcome> table);
DistributionSummary summarize(const OutputTally& tally);
double deviation_of(std::span<const Outcome> table);
double deviation_of(const OutputTally& tally);

// The mean of the absolute values.
double mean_magnitude(std::span<const Outcome> table);

// The sample as a table of shares. A cell or a bare bin counts as its middle.
std::vector<Outcome> shares_of(const OutputTally& tally);

}  // namespace truehit
