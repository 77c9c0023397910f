// How one case's result comes about: the defaults that it reads, and each named term.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/commands/explain/trace.h"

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
};

struct Explanation {
  std::string id;
  std::vector<NamedInput> inputs;    // set by the case, and read
  std::vector<NamedInput> unread;    // set by the case, to no effect
  std::vector<NamedInput> defaults;  // read
  std::vector<Term> terms;           // in the rule's order
  std::uint64_t trials = 0;          // behind whatever is sampled
  bool cut_off = false;              // whether a loop's limit biases the figures
  Sightings sightings;
};

// Throws an InputError if the case is refused, or a trial fails.
Explanation explain(const Rule& rule, const Case& source, std::size_t traced = 0);

}  // namespace truehit
