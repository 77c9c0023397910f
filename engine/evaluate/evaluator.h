// One figure or a few, read again and again as a case's inputs are changed.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/evaluate/figure.h"
#include "engine/evaluate/solver_gate.h"
#include "engine/methods/tally/trials.h"
#include "engine/rule/inputs.h"

namespace truehit {

// An output's rate or mean, or the share of one of its choices.
struct Quantity {
  std::size_t output = 0;
  std::optional<Symbol> choice;
};

struct GaugeReading {
  Basis basis = Basis::kNothing;
  double value = 0;
  Interval range;  // what it cannot be told from: the analytic slack, or the sample's interval

  bool exists() const { return basis != Basis::kNothing; }
  bool differs_from(const GaugeReading& other) const {
    return range.high < other.range.low || other.range.high < range.low;
  }
};

// Takes each figure from the exact value, else the closed form, else a simulation.
struct Gauge {
  const Rule& rule;
  SolverGate& solver;
  std::vector<Quantity> quantities;
  bool exact = true;
  bool formula = true;
  std::uint64_t trials = 0;
  StreamKey key;         // the same for all inputs, so that their samples share their luck
  double level = 0.001;  // the chance that a sample's interval is wrong
  const std::atomic<bool>* stop = nullptr;  // once it is set, readings may not exist

  // One for each quantity. Throws an InputError if the rule refuses the inputs, or a trial fails.
  std::vector<GaugeReading> read(const Inputs& inputs) const;
};

}  // namespace truehit
