// A formula to hold against a log: a rule, its settings, and the constants left to be estimated.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/commands/fit/log/log.h"
#include "engine/scenario/scenario.h"
#include "engine/text/loader.h"

namespace truehit {

inline constexpr std::size_t kMaxUnknowns = 16;

struct Unknown {
  std::size_t input = 0;  // in Rule::inputs
  Interval range;         // of a number: its type's, unless the user gave a narrower one
};

struct Hypothesis {
  std::string name;
  std::string scenario_path;  // empty for a rival that is only a rule
  std::shared_ptr<const Rule> rule;
  std::size_t output = 0;            // the outcome, in Rule::outputs
  Inputs inputs;                     // where the log has none
  std::vector<std::size_t> varied;   // inputs that the scenario leaves to the log by varying them
  std::vector<std::size_t> changed;  // inputs that a rival sets, and so the log must not
  std::vector<Unknown> unknowns;
};

// As typed on the command line.
struct HypothesisRequest {
  std::string outcome;                // may be empty if the rule has one output
  std::vector<std::string> unknowns;  // each NAME or NAME=LOW..HIGH
  std::vector<std::string> against;   // each a rule, a scenario or NAME=VALUE, or several with `;`
};

// The scenario's own, and then a rival for each `against`. A rival takes over the settings and the
// unknowns that its rule has and that it does not set itself.
std::vector<Hypothesis> make_hypotheses(const Scenario& scenario, const HypothesisRequest& request,
                                        const Loader& loader = {});

// Names the outcome, and the inputs to look for.
void ask_for_columns(std::span<const Hypothesis> hypotheses, LogRequest& request);

}  // namespace truehit
