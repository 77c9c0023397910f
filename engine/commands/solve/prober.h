// Reads one case's figure at any value of the input, and holds it against the target.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "engine/commands/solve/solve.h"

namespace truehit {

// Where a figure lies from the target. kOn is within the slack, or within a sample's noise.
enum class Side : std::uint8_t { kNone, kBelow, kOn, kAbove };

Side side_of(const Goal& goal, const Reading& reading);
bool is_undecided(const Goal& goal, const Reading& reading);
bool meets(const Goal& goal, const Reading& reading);

// Whether the target is a chance so near 0 or 1 that a formula's rounding could decide it.
bool is_about_certainty(const Goal& goal);

// A larger budget for the solver buys a finer scan and a wider check too, in the same proportion.
double effort(const Settings& settings);

struct Prober {
  Evaluator& evaluator;
  const Domain& domain;
  const Goal& goal;
  const Case& source;

  // A value that the rule refuses has no figure, and `refusal` gets the reason.
  Reading read(const Methods& methods, double at, Message* refusal = nullptr) const;

  // Whether the solver settles a value: it works the output out, or the rule refuses the value.
  bool is_settled(double at, double budget_share = 1) const;

  Inputs inputs_at(double at) const;
};

struct FormulaCheck {
  std::optional<Disagreement> disagreement;
  bool is_baseless = false;  // the answer rests on a value at which only the formula has a figure
  std::vector<double> unchecked;  // as in an Answer
};

// Holds an answer that rests on the formula against the rule itself: against its exact values, or
// else against the trials of `methods`. `alpha` is the chance of a false alarm.
FormulaCheck check_formula(const Prober& prober, const Answer& answer, Methods methods,
                           double alpha, const Settings& settings, const Control& control);

}  // namespace truehit
