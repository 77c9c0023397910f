// What the three methods found of one output, what its trials say, and its best value.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "engine/evaluate/figure.h"
#include "engine/methods/exact/solver.h"
#include "engine/methods/tally/tally.h"

namespace truehit {

// The best value of one figure, with all that is needed to know how far to trust it.
struct Reading {
  Basis basis = Basis::kNothing;
  double value = 0;
  Interval interval{0, 0};   // a sample's confidence interval, or else the value alone
  double slack = 0;          // how far rounding may put the value from one that matches it
  bool approximate = false;  // whether the interval is only approximate
  CutOff cut_off;
  Interval matching;  // as Evidence::matching(), if it matters to Methods::target

  // Whether it cannot be told from a number that a user wrote.
  bool admits(double target) const { return range().contains(target) && matching.contains(target); }

  // Whether a command may base an answer on it.
  bool is_sound() const { return basis != Basis::kNothing && !cut_off.biases(); }

  // The values that it cannot be told from.
  Interval range() const {
    return basis == Basis::kSimulation ? interval : Interval{value - slack, value + slack};
  }
  bool differs_from(const Reading& other) const {
    return range().high < other.range().low || other.range().high < range().low;
  }
};

struct Evidence {
  const Output& output;
  const OutputTally& tally;
  const ExactOutput* exact = nullptr;  // null unless it was solved
  std::optional<double> formula;
  Interval bounds;            // of its values, whatever is drawn
  bool loose_bounds = false;  // whether they may lie far past any value that will come up
  CutOff cut_off;
  Message unsolved;            // why `exact` is null, if it was sought
  bool follows_loop = false;   // whether a cut-off can change its exact value
  const Rule* rule = nullptr;  // that `output` belongs to
  const Inputs* inputs = nullptr;

  bool has_strata() const { return exact != nullptr && !exact->strata.empty(); }
  bool has_table() const { return exact != nullptr && !exact->table.empty(); }
  bool never_occurs() const { return exact != nullptr && exact->given == 0; }

  // Whether the figure that best() gives for `share_of` is a chance, and no mean.
  bool is_chance(std::optional<double> share_of) const {
    return share_of || output.kind == OutputKind::kRate;
  }

  // At most how many of the case's trials stray from the exact value's distribution, on average.
  double expected_strays() const {
    return exact != nullptr ? exact->stray_chance * static_cast<double>(cut_off.trials) : 0;
  }

  // Its rate or mean by the solver and by its formula.
  Figure analytic() const {
    return {.exact = exact != nullptr ? exact->mean : std::nullopt, .formula = formula};
  }

  // Its rate or mean, or else the share of the value `share_of`, from the strongest method that has
  // one. `level` is the chance that a sample's interval is wrong.
  Reading best(std::optional<double> share_of, double level) const;

  // slack.cpp has the rest.

  // Whether an analytic reading of best() matches a number in `target`. Unlike Reading::range(), it
  // tells a tiny value from 0, and a near certainty from 1. A target that was computed needs
  // `target_reach`, as in rounding.h, which is called only if it decides the matter.
  bool matches(const Reading& reading, std::optional<double> share_of, Interval target,
               const std::function<Interval()>& target_reach = {}) const;
  Interval matching(const Reading& reading, std::optional<double> share_of) const;

  Interval exact_range() const;  // of the values that the solver found
  double magnitude() const;      // the mean of its absolute value, or a little more
  double mean_slack() const;     // how far rounding may put its mean from an analytic value
  // How far a figure may lie from what it would be if the loops had no limits.
  double cut_off_slack(bool of_chance) const;
  Interval formula_reach() const;  // as in rounding.h
};

// The furthest apart that two analytic values of this mean magnitude may be and still match.
constexpr double analytic_slack(double magnitude) {
  return 1e-9 * magnitude + 1e-15;
}

// The chances of a false alarm that one case may spend.
struct Levels {
  double test = 0;      // on each test
  double interval = 0;  // on each interval that it shows: 0.05 for 95%
};

// These add to `figure`, which has only its analytic values, the sample's value, its interval and
// its comparison with the best of them. Each is left empty if there are too few trials.
Figure estimate_share(Figure figure, std::uint64_t count, std::uint64_t n, Levels levels,
                      double expected_strays = 0);
Figure estimate_output(Figure figure, const Evidence& evidence, Levels levels);  // a rate or a mean

// The p-value of a count against an analytic chance, which may carry rounding errors.
double share_p_value(std::uint64_t count, std::uint64_t n, double chance, double expected_strays);

}  // namespace truehit
