// The `explain` command. How a case's result comes about: its defaults and its named terms.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/commands/explain/shown_value.h"
#include "engine/commands/subject.h"
#include "engine/evaluate/describe.h"
#include "engine/evaluate/figure.h"

namespace truehit {

// A top-level `let`, a top-level `var` as it ends the trial, or an output.
struct Term {
  std::string name;
  bool is_output = false;
  OutputKind kind = OutputKind::kMean;
  Basis basis = Basis::kNothing;     // of the next three. With nothing, there is no figure.
  std::optional<ScalarValue> fixed;  // if it can have only one value
  std::optional<double> mean;        // of a bool, its chance
  std::vector<Share> shares;         // those that come up
  std::optional<DistributionResult> distribution;
  bool is_rounded = false;  // as Figure::rounded_formula
  bool differs = false;     // whether its methods disagree, as they do on a wrong formula
  std::optional<double> refuted_formula;  // its formula's value, if the rule itself gives another
};

// A top-level name that holds a list or a record, as it ends the first trial.
struct ListTerm {
  std::string name;
  ShownValue value;
  bool is_fixed = false;        // whether no draw reaches it
  std::size_t terms_above = 0;  // the Terms that come before it in the rule
};

struct TraceStep {
  enum class Kind : std::uint8_t { kDraw, kAssign, kCall, kReturn, kOutput };

  Kind kind = Kind::kAssign;
  std::size_t depth = 0;  // the calls that are open
  std::string place;      // "ohr-aim:31"
  // A draw has its arguments, as in "randint(5, 34)", and an element its place, as in "hp[2]".
  std::string name;
  std::optional<ShownValue> value;
  std::optional<ListFunction> function;  // of a draw that is made of several rolls
  std::vector<double> rolls;             // of an exploding die: its first few
  std::size_t roll_count = 0;
};

struct Trace {
  std::vector<TraceStep> steps;
  std::uint64_t omitted = 0;  // steps of a very long trial
};

// A rounding whose argument is within rounding error of one of its steps, but not on it.
struct NearStep {
  std::string place;
  std::string source;    // the line, with a caret
  std::string function;  // "floor"
  double argument = 0;
  double result = 0;
  double step = 0;               // the whole number, or the half, that the argument just misses
  double intended = 0;           // the result there
  std::uint64_t trials = 0;      // in which it happens
  std::uint64_t last_trial = 0;  // of those, counted from 1

  bool matters() const { return result != intended; }
};

// A name inside a function or a block, whose value no draw reaches.
struct InnerTerm {
  std::string name;                // "half_width: percent"
  std::vector<ShownValue> values;  // the first few that differ, as they came
  bool has_more = false;
};

// What can only be learnt by following single trials.
struct TracedTrials {
  std::uint64_t trials = 0;
  std::vector<Trace> traces;
  std::vector<NearStep> near_steps;
  std::vector<InnerTerm> inner_terms;
  std::vector<ListTerm> lists;  // in the rule's order
};

struct Explanation {
  std::string id;
  std::vector<NamedInput> inputs;    // set by the case, and read
  std::vector<NamedInput> unread;    // set by the case, to no effect
  std::vector<NamedInput> defaults;  // read
  std::vector<Term> terms;           // in the rule's order
  std::uint64_t trials = 0;          // behind whatever is sampled
  bool trials_lowered = false;       // from the default, since a loop with no limit makes them long
  bool cut_off = false;              // whether a loop's limit biases the figures
  std::string cut_off_advice;
  TracedTrials traced;
};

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

// Observes the reference sampler's first trials, and traces the first `traced` of them.
TracedTrials trace_trials(const Rule& rule, const Case& source, std::size_t traced,
                          const Control& control);

}  // namespace truehit
