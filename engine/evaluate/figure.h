// What the three methods found of one output, as plain data that needs no rule to be understood.
// An empty optional is a value that does not exist. No number here is NaN or infinite.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/methods/exact/solver.h"
#include "engine/methods/tally/histogram.h"
#include "engine/methods/tally/outcome.h"
#include "engine/rule/tree.h"
#include "engine/text/error.h"
#include "engine/text/interval.h"

namespace truehit {

// The method that a value comes from, the strongest first.
enum class Basis : std::uint8_t { kExact, kFormula, kSimulation, kNothing };

// A result that rests on several values is only as strong as the weakest.
constexpr Basis weaker(Basis a, Basis b) {
  for (const Basis basis : {Basis::kNothing, Basis::kSimulation, Basis::kFormula}) {
    if (a == basis || b == basis) return basis;
  }
  return Basis::kExact;
}

// How often a loop's limit stopped a trial of a case.
struct CutOff {
  std::uint64_t count = 0;  // among the trials rolled
  std::uint64_t trials = 0;
  std::optional<double> chance;  // exact
  std::string advice;            // if it biases: which loop is to blame, and what to do about it

  // Exact if it can be. It needs a chance or some trials.
  double share() const {
    return chance ? *chance : static_cast<double>(count) / static_cast<double>(trials);
  }

  // Whether it is too often for the case's figures to be trusted.
  bool biases() const {
    return static_cast<double>(count) > kHarmlessCutOff * static_cast<double>(trials) ||
           chance.value_or(0) > kHarmlessCutOff;
  }
};

// How a simulated figure was held against an analytic one. docs/internals/statistics.md describes
// each.
enum class TestKind : std::uint8_t {
  kBinomial,  // a count against its chance
  kConstant,  // an output that can take one value only, compared within the analytic slack
  kChernoff,  // a mean against the exact distribution
  kBounded,   // a mean against a number, given only the output's bounds
  kStudent,   // a mean against a number by the t test: the only approximate one
};

// The simulation against the exact value, or else against the closed form.
struct Comparison {
  TestKind test = TestKind::kBinomial;
  double p_value = 1;
  std::optional<double> z;           // the error in standard errors, unless those are 0
  std::optional<double> resolution;  // the smallest error caught nine times in ten, if any is

  bool approximate() const { return test == TestKind::kStudent; }
  bool operator==(const Comparison&) const = default;
};

// One rate, mean or share, by each of the three methods.
struct Figure {
  std::optional<double> empirical;
  std::optional<Interval> interval;  // at RunFacts::confidence
  bool approximate_interval = false;
  std::optional<double> exact;
  std::optional<double> formula;
  std::optional<Comparison> comparison;
  bool rounded_formula = false;  // whether a formula's chance of 0 or 1 may be so only by rounding

  // The strongest method that gave a value, and that value.
  Basis basis() const {
    if (exact) return Basis::kExact;
    return formula ? Basis::kFormula : empirical ? Basis::kSimulation : Basis::kNothing;
  }
  std::optional<double> best() const { return exact ? exact : formula ? formula : empirical; }

  bool operator==(const Figure&) const = default;
};

struct Share {
  std::string choice;
  std::uint64_t count = 0;
  Figure figure;

  bool operator==(const Share&) const = default;
};

// The lowest value with at least the share `level` of the distribution at or below it.
struct Quantile {
  double level = 0;
  double value = 0;

  bool operator==(const Quantile&) const = default;
};

struct DistributionSummary {
  double deviation = 0;  // the standard deviation
  double lowest = 0;
  double highest = 0;
  std::vector<Quantile> quantiles;  // those of kQuantileLevels that are known

  bool operator==(const DistributionSummary&) const = default;
};

// All that is known of a number beyond its mean.
struct DistributionResult {
  std::optional<DistributionSummary> sampled;
  Histogram histogram;
  std::optional<DistributionSummary> exact;
  std::vector<Outcome> table;     // the exact one, ascending; empty if there is none
  std::optional<double> p_value;  // of the whole histogram against the table
  // Whether the far tail of a long loop, which the table leaves out, may lie beyond its ends.
  bool goes_lower = false;
  bool goes_higher = false;

  bool operator==(const DistributionResult&) const = default;
};

enum class Verdict : std::uint8_t { kAgrees, kDiffers, kUnchecked };

// Two results for one output that do not match.
enum class Mismatch : std::uint8_t {
  kSimulationAndExact,
  kSimulationAndFormula,
  kExactAndFormula,
  kHistogramAndExact,  // the shape of the distribution
  kGivenAndExact,      // how often `given` held
};

struct OutputResult {
  std::string name;
  OutputKind kind = OutputKind::kRate;
  std::uint64_t n = 0;                // the trials in which its `given` held
  std::optional<std::uint64_t> hits;  // of a rate
  // The rate or mean. For shares it holds only a comparison: the lowest p-value times the number
  // of choices, with that choice's z, and the coarsest resolution.
  Figure figure;
  std::vector<Share> shares;                       // every choice, in the rule's order
  std::optional<DistributionResult> distribution;  // of a mean
  std::optional<double> given_chance;              // exact, for an output with a `given`
  Message no_exact;  // why there is no exact value; empty if there is one or none was sought
  Verdict verdict = Verdict::kUnchecked;
  std::vector<Mismatch> mismatches;  // not empty exactly when it differs
  // If a loop's limit could be why the formula is not the exact value: what to do about the limit.
  std::string limit_advice;

  // Whether the run has found fault with the method that a figure comes from.
  bool is_disputed(Basis basis) const {
    return std::ranges::any_of(mismatches, [&](Mismatch mismatch) {
      const bool is_of_formula =
          mismatch == Mismatch::kSimulationAndFormula || mismatch == Mismatch::kExactAndFormula;
      return basis == (is_of_formula ? Basis::kFormula : Basis::kExact);
    });
  }
  bool operator==(const OutputResult&) const = default;
};

}  // namespace truehit
