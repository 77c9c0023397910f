// What can only be learnt by following single trials: their steps, and what happens on the way.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "engine/evaluate/control.h"
#include "engine/evaluate/describe.h"
#include "engine/scenario/scenario.h"

namespace truehit {

struct TraceStep {
  enum class Kind : std::uint8_t { kDraw, kAssign, kCall, kReturn, kOutput };

  Kind kind = Kind::kAssign;
  std::size_t depth = 0;  // the calls that are open
  std::string place;      // "ohr-aim:31"
  std::string name;       // of a draw, with its arguments: "randint(5, 34)"
  std::optional<ScalarValue> value;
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
  double step = 0;      // the whole number, or the half, that the argument just misses
  double intended = 0;  // the result there
  std::uint64_t trials = 0;

  bool matters() const { return result != intended; }
};

// A name inside a function or a block, whose value no draw reaches.
struct InnerTerm {
  std::string name;                 // "half_width: percent"
  std::vector<ScalarValue> values;  // the first few that differ, as they came
  bool has_more = false;
};

struct TracedTrials {
  std::uint64_t trials = 0;
  std::vector<Trace> traces;
  std::vector<NearStep> near_steps;
  std::vector<InnerTerm> inner_terms;
};

// Observes the reference sampler's first trials, and traces the first `traced` of them.
TracedTrials trace_trials(const Rule& rule, const Case& source, std::size_t traced,
                          const Control& control);

}  // namespace truehit
