// Holds two whole distributions against each other, whether exact or sampled.
#pragma once

#include <optional>
#include <vector>

#include "engine/commands/diff/figures.h"
#include "engine/methods/tally/outcome.h"

namespace truehit::diff {

// An output's exact table if it has one, else its sample's histogram.
struct Shape {
  std::vector<Outcome> masses;  // ascending; empty if it has neither
  double bin_width = 0;
  std::uint64_t n = 0;  // 0 if it is exact
};

Shape shape_of(const OutputResult& output);

// The place where the chances of "this much or less" lie furthest apart, if they surely do. The
// tolerance is allowed both along the values and in the chances, as in Levy's distance.
std::optional<Move> moved_shape(const OutputResult& before, const OutputResult& after,
                                const Allowance& allowance);

}  // namespace truehit::diff
