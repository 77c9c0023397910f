// Compares two whole distributions, whether exact or sampled.
#pragma once

#include <optional>
#include <vector>

#include "engine/commands/diff/figures.h"
#include "engine/methods/tally/outcome.h"

namespace truehit::diffing {

// An output's exact table if it has one, else its sample's histogram.
struct Shape {
  std::vector<Outcome> outcomes;  // ascending; empty if it has neither
  double bin_width = 0;
  std::uint64_t n = 0;  // 0 if it is exact
};

Shape shape_of(const OutputResult& output);

// The value at which the two cumulative distributions differ most, if chance cannot explain it.
// The tolerance is allowed both along the values and in the chances, as in Levy's distance.
std::optional<Move> moved_shape(const OutputResult& before, const OutputResult& after,
                                const Thresholds& thresholds);

}  // namespace truehit::diffing
