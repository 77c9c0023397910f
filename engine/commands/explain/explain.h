// The `explain` command. How a case's result comes about: its defaults and its named terms.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/commands/explain/trace.h"
#include "engine/commands/subject.h"
#include "engine/evaluate/figure.h"

namespace truehit {

struct ChoiceChance {
  std::string choice;
  double chance = 0;
};

// A top-level `let`, a top-level `var` as it ends the trial, or an output.
struct Term {
  std::string name;
  bool is_output = false;
  OutputKind kind = OutputKind::kMean;
  Basis basis = Basis::kNothing;     // of the next three. With nothing, there is no figure.
  std::optional<ScalarValue> fixed;  // if it can have only one value
  std::optional<double> mean;        // of a bool, its chance
  std::vector<ChoiceChance> shares;  // those that come up
  std::optional<DistributionResult> distribution;
  bool differs = false;  // whether its methods disagree, as they do on a wrong formula
};

struct Explanation {
  std::string id;
  std::vector<NamedInput> inputs;    // set by the case, and read
  std::vector<NamedInput> unread;    // set by the case, to no effect
  std::vector<NamedInput> defaults;  // read
  std::vector<Term> terms;           // in the rule's order
  std::uint64_t trials = 0;          // behind whatever is sampled
  bool cut_off = false;              // whether a loop's limit biases the figures
  TracedTrials traced;
};

// Behind each term that is not solved, unless the subject gives its own number.
inline constexpr std::uint64_t kExplainTrials = 1'000'000;
inline constexpr unsigned kMaxTraces = 1000;

struct ExplainRequest {
  Subject subject;
  std::optional<std::string> case_name;  // every case, if there is none
  unsigned traces = 0;                   // trials to show step by step
};

struct ExplainResult {
  std::vector<Explanation> cases;
};

// Throws an InputError if a case is refused, or a trial fails.
ExplainResult explain(const ExplainRequest& request, const Settings& settings,
                      const Control& control);

}  // namespace truehit
