// Compares an output's figures in one result with the same output's in another.
//
// Two runs of one seed share their streams, so their samples may depend on each other in any way.
// Each sample therefore gets an interval of its own, at half the test's level, and a figure has
// moved when the two intervals do not meet. A false alarm needs one of them to miss: a union bound,
// which does not assume independence.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/commands/diff/diff.h"

namespace truehit::diffing {

struct Thresholds {
  double level = 0;  // the chance of a false alarm that one test may spend
  double tolerance = 0;
};

// An output, with the trials of its case.
struct RunOutput {
  const OutputResult& output;
  std::uint64_t trials;
};

enum class Compared : std::uint8_t { kAnalytically, kBySample, kNot, kValueLost };

// The number of tests of this output that could raise a false alarm, whatever was rolled.
double most_tests(const OutputResult& output);

// Adds to `moves`. The two outputs must be of one kind.
Compared compare_figures(RunOutput before, RunOutput after, const Thresholds& thresholds,
                         std::vector<Move>& moves);

}  // namespace truehit::diffing
