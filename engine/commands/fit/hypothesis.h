// A formula to test against a log: a rule, its inputs, and the constants left to be estimated.
#pragma once

#include <cstddef>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "engine/commands/fit/fit.h"

namespace truehit::fitting {

struct Unknown {
  std::size_t input = 0;  // in Rule::inputs
  Interval range;         // of a number: its type's, unless the user gave a narrower one
};

struct Hypothesis {
  std::string name;
  std::shared_ptr<const Rule> rule;
  std::size_t output = 0;         // the outcome, in Rule::outputs
  Inputs inputs;                  // where the log has none
  std::set<std::size_t> varied;   // inputs that the scenario leaves to the log by varying them
  std::set<std::size_t> changed;  // inputs that a rival sets, and so the log must not
  std::vector<Unknown> unknowns;

  const Output& outcome() const { return rule->outputs[output]; }
};

// The scenario's rule, with the inputs that all of its cases share.
Hypothesis hypothesis_of(const Scenario& scenario);

// The scenario's own hypothesis, and then a rival for each `against`. A rival takes over the inputs
// and the unknowns that its rule has and that it does not set itself.
std::vector<Hypothesis> make_hypotheses(const Scenario& scenario, const FitRequest& request,
                                        const Loader& loader);

}  // namespace truehit::fitting
