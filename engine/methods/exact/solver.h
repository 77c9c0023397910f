// The solver: finds the exact distribution of a program's outputs, without rolling a trial.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <vector>

#include "engine/methods/program/program.h"
#include "engine/methods/tally/outcome.h"
#include "engine/methods/tally/stratum.h"
#include "engine/text/error.h"

namespace truehit {

// What the solver may spend on one case. Steps and stored entries are counted and converted at
// fixed rates, so whether a case is solved never depends on the machine or its load.
struct ExactBudget {
  double seconds = 1;
  double megabytes = 256;
};

// Lets a caller that solves many cases at once make the large ones wait their turn.
struct MemoryAlert {
  double megabytes = 0;
  std::function<void()> before_exceeding;  // may be called more than once
};

// One output over the trials in which its `given` holds. A probability is exactly 0 or 1 only if
// the event is impossible or certain.
struct ExactOutput {
  Message unsolved;  // why there is no exact value. If set, the other fields are empty.

  double given = 0;                // the chance that `given` holds; if 0, the rest is empty
  std::optional<double> mean;      // for a rate, the chance of true
  std::optional<double> variance;  // unless it overflows
  // Every possible value, ascending, with chances that add up to 1. Empty for a continuous output.
  std::vector<Outcome> table;
  std::vector<Stratum> strata;  // of a continuous output, in place of the table

  double left_out = 0;  // a chance in `table` may be off by this, for the tail of a long loop
  // Whether a draw was cut within rounding error of its end, so that an event of next to no chance
  // may be none at all.
  bool has_sliver = false;
  // The solver takes continuous draws for real numbers. This bounds the chance that a trial, which
  // has doubles, strays: that rounding puts it on the other side of a comparison or a step.
  double stray_chance = 0;

  bool solved() const { return unsolved.empty(); }

  // The chance of `value` in `table`, or 0.
  double probability(double value) const;
};

// The share of trials that a loop's limit may stop without biasing a result.
inline constexpr double kHarmlessCutOff = 1e-9;

struct ExactSolution {
  std::vector<ExactOutput> outputs;  // one for each of Rule::outputs
  std::optional<double> cut_off;     // the chance that a loop's limit stops a trial, if solved
  // Once the solver has followed the cut-offs: for each of Program::loops, an upper bound on the
  // chance that it is the one to cut a trial off.
  std::vector<double> cuts;
};

// Throws a TrialError if a trial fails with positive probability. If that can only happen after a
// rare cut-off or at the edge of a continuous range, every output is left unsolved instead. Returns
// nothing, without delay, once `stop` is set. Safe to call from several threads at once.
// With `only_output` the others are left unsolved, though their faults and cut-offs still count.
std::optional<ExactSolution> solve_exactly(const Program& program, const ExactBudget& budget,
                                           const std::atomic<bool>& stop,
                                           const MemoryAlert& alert = {},
                                           std::optional<std::size_t> only_output = {});

// solve_exactly() for a caller that never stops it.
ExactSolution solve_exactly(const Program& program, const ExactBudget& budget = {});

}  // namespace truehit
