// What the three methods found of one output, what its trials say, and its best value.
#pragma once

#include <cstdint>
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
  Message unsolved;  // why `exact` is null, if it was sought

  bool has_table() const { return exact != nullptr && !exact->table.empty(); }
  bool never_occurs() const { return exact != nullptr && exact->given == 0; }

  // Its rate or mean by the solver and by its formula.
  Figure analytic() const {
    return {.exact = exact != nullptr ? exact->mean : std::nullopt, .formula = formula};
  }

  // How far apart two analytic values of its rate or mean may be and still match.
  double slack() const;

  // Its rate or mean, or else the share of the value `share_of`, from the strongest method that has
  // one. `level` is the chance that a sample's interval is wrong.
  Reading best(std::optional<double> share_of, double level) const;
};

// How far apart two analytic values of this mean magnitude may be and still match.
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
Figure estimate_share(Figure figure, std::uint64_t count, std::uint64_t n, Levels levels);
Figure estimate_output(Figure figure, const Evidence& evidence, Levels levels);  // a rate or a mean

// The p-value of a count against an analytic chance, which may carry rounding errors.
double share_p_value(std::uint64_t count, std::uint64_t n, double chance);

}  // namespace truehit
