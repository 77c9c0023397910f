// Compares an output's figures in one result with the same output's in another.
//
// Two runs of one seed share their streams, so their samples may depend on each other in any way.
// Each sample therefore gets an interval of its own, at half the test's level, and a figure has
// moved when the two intervals do not meet. A false alarm needs one of them to miss: a union bound,
// which does not assume independence.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/commands/diff/diff.h"

namespace truehit::diffing {

struct Thresholds {
  double level = 0;  // the chance of a false alarm that one test may spend
  double tolerance = 0;
};

enum class Compared : std::uint8_t { kAnalytically, kBySample, kNot, kValueLost };

// The number of tests of this output that could raise a false alarm, whatever was rolled.
double most_tests(const OutputResult& output);

struct CasePair {
  CaseResult before;
  CaseResult after;
};

// Adds to `moves`. The outputs belong to the two `cases`, and must be of one kind.
Compared compare_figures(const OutputResult& before, const OutputResult& after,
                         const CasePair& cases, const Thresholds& thresholds,
                         std::vector<Move>& moves);

// An output's exact table if it has one, else its sample's histogram.
struct Shape {
  std::vector<Outcome> outcomes;  // ascending; empty if it has neither
  double bin_width = 0;
};

Shape shape_of(const OutputResult& output);

// The value at which the two cumulative distributions differ most, if chance cannot explain it.
// The tolerance is allowed both along the values and in the chances, as in Levy's distance.
std::optional<Move> moved_shape(const OutputResult& before, const OutputResult& after,
                                const Thresholds& thresholds);

}  // namespace truehit::diffing
