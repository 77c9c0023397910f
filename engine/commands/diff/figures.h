// Holds one output's figures against the same output's in another result.
//
// Two runs of one seed share their streams, so their samples may depend on each other in any way.
// Each side therefore gets an interval of its own, at half the test's level, and a figure has moved
// when the two lie apart. If it has not, that takes a miss by one of them: a union bound, which
// needs no independence.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/commands/diff/diff.h"

namespace truehit::diff {

struct Allowance {
  double level = 0;  // the chance of a false alarm that one test may spend
  double tolerance = 0;
};

struct Side {
  const OutputResult& output;
  std::uint64_t trials;
};

enum class Compared : std::uint8_t { kAnalytically, kBySample, kNot, kValueLost };

// The tests that could raise a false alarm. It does not depend on the rolls.
double most_tests(const OutputResult& output);

// Adds to `moves`. Both sides are of one kind.
Compared compare_figures(Side before, Side after, const Allowance& allowance,
                         std::vector<Move>& moves);

}  // namespace truehit::diff
