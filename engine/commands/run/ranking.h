// Puts cases in order by one figure, and says which gaps between them are real.
#pragma once

#include <optional>
#include <vector>

#include "engine/commands/run/results.h"
#include "engine/evaluate/evidence.h"

namespace truehit {

// The best reading of a figure, with the values that it cannot be told from. A sample's interval is
// at `level`.
Standing standing_of(const Evidence& evidence, std::optional<double> share_of, double level);

// If the intervals of two samples do not overlap, the order can be wrong only if one of them misses
// on the side that faces the other. Each does so with at most half its level.
Gap gap_between(const Standing& a, const Standing& b);

// Sorts from the highest figure to the lowest, or the other way. Equals keep their order, and those
// with no figure that can be trusted come last.
void put_in_order(std::vector<RankedCase>& ranking, bool lowest_first);

}  // namespace truehit
