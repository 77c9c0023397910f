// The chance that a hypothesis gives to each outcome, in each of a log's situations.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engine/commands/fit/observations.h"
#include "engine/commands/fit/results.h"
#include "engine/evaluate/solver_gate.h"
#include "engine/methods/exact/solver.h"

namespace truehit::fitting {

// A value for each of a hypothesis's unknowns.
using Point = std::vector<double>;

struct Prediction {
  // With values as an Observation has them. Empty if `given` cannot hold.
  std::vector<Outcome> table;
  std::vector<std::uint32_t> inputs_read;  // in any order, with repeats

  double chance_of(Interval values) const;

  // A number is matched to 12 digits, since a spreadsheet does not keep all 17.
  double chance_of(double value) const;
};

// From the output's closed form where it has one, and else from the exact solver.
class Predictor {
 public:
  // All three must outlive it. Throws an InputError for a cell that is not of its input's type.
  Predictor(const Hypothesis& hypothesis, const Observations& seen, SolverGate& solver,
            bool always_solve);

  const Hypothesis& hypothesis() const { return hypothesis_; }
  const Observations& seen() const { return seen_; }
  bool has_closed_form() const { return has_closed_form_; }

  using Visit = std::function<void(std::uint32_t situation, const Prediction& prediction)>;

  // Calls `visit` once for each of `situations`, from any thread. If the rule refuses some, it
  // throws the InputError of the first, whatever the threads.
  void predict(std::span<const std::uint32_t> situations, const Point& point,
               const Visit& visit) const;

  // 0, 1, 2... for every situation, and at most `most` of them, evenly spaced.
  std::span<const std::uint32_t> every_situation() const { return every_situation_; }
  std::vector<std::uint32_t> some_situations(std::size_t most) const;

  // Holds the closed form against the exact value in a few situations.
  std::optional<FormulaMismatch> cross_check(const Point& point) const;

  // Whether a row of the log has a cell for an input.
  bool has_cell(std::uint32_t row, std::size_t input) const;

 private:
  struct InputColumn {
    std::size_t column = 0;
    std::size_t input = 0;
    std::vector<std::optional<InputValue>> values;  // of each of the column's cells
  };

  Inputs inputs_at(const Point& point) const;
  void enter(std::uint32_t situation, Inputs& inputs) const;
  void predict_one(const Inputs& inputs, Prediction& prediction) const;

  const Hypothesis& hypothesis_;
  const Rule& rule_;
  const Observations& seen_;
  SolverGate& solver_;
  bool has_closed_form_;
  std::vector<InputColumn> columns_;
  std::vector<std::optional<std::size_t>> column_of_input_;  // in Log::columns
  std::vector<std::uint32_t> every_situation_;
};

}  // namespace truehit::fitting
