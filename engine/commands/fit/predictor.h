// The chance that a hypothesis gives to each outcome, in each of a log's situations.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "engine/commands/fit/observations.h"
#include "engine/evaluate/evaluator.h"

namespace truehit::fitting {

// A value for each of a hypothesis's unknowns.
using Point = std::vector<double>;

double chance_within(const Chances& chances, Interval values);

// A number is matched to 12 digits, since a spreadsheet does not keep all 17.
double chance_of(const Chances& chances, double value);

// Asks the evaluator about each situation's inputs. Outcomes are numbered as in an Observation.
class Predictor {
 public:
  // The arguments must outlive it. Throws an InputError for a cell that is not of its input's type.
  Predictor(const Hypothesis& hypothesis, const Observations& seen, const Settings& settings,
            const Control& control, bool always_solve);

  // The same, but a situation is unsolved if it needs more than this share of the solver's budget.
  Predictor(const Predictor& other, double budget_share);

  const Hypothesis& hypothesis() const { return hypothesis_; }
  const Observations& seen() const { return seen_; }
  bool uses_formula() const { return uses_formula_; }
  bool has_whole_budget() const { return has_whole_budget_; }

  Inputs inputs_at(const Point& point) const;
  void set_cells(std::uint32_t situation, Inputs& inputs) const;

  // Sets `inputs` from the situation's cells first.
  Chances chances_in(std::uint32_t situation, Inputs& inputs) const;

  using Visit = std::function<void(std::size_t index, const Chances& chances)>;

  // Calls `visit` with each index of `situations`, from any thread. If the rule refuses some, it
  // throws the InputError of the first, whatever the threads.
  void predict(std::span<const std::uint32_t> situations, const Point& point,
               const Visit& visit) const;

  // At most `most` situations, evenly spaced.
  std::vector<std::uint32_t> situations(std::size_t most = SIZE_MAX) const;

  // Compares the closed form with the exact value in a few situations.
  std::optional<FormulaMismatch> cross_check(const Point& point) const;

  bool has_cell(std::uint32_t row, std::size_t input) const;

 private:
  struct InputColumn {
    std::size_t column = 0;                         // in Log::columns
    std::vector<std::optional<InputValue>> values;  // of each of the column's cells
  };

  const Hypothesis& hypothesis_;
  const Rule& rule_;
  const Observations& seen_;
  const Settings& settings_;
  mutable Evaluator evaluator_;
  const Control& control_;
  bool uses_formula_;
  bool has_whole_budget_ = true;
  std::map<std::size_t, InputColumn> columns_;  // by input
  mutable ProgressReporter progress_{control_};
  mutable std::atomic<std::uint64_t> passes_ = 0;
};

}  // namespace truehit::fitting
