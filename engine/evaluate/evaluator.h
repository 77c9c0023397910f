// Gets a case's figures with no more work than they need, for a command that tries many inputs.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "engine/evaluate/control.h"
#include "engine/evaluate/evaluation.h"
#include "engine/evaluate/scheduler.h"
#include "engine/evaluate/settings.h"

namespace truehit {

// An output's rate or mean, or the share of one of its choices.
struct Quantity {
  std::size_t output = 0;
  std::optional<Symbol> choice;
};

// The fewest trials that any of a command's defaults was lowered to. Any thread may add to it.
class LoweredTrials {
 public:
  void add(std::uint64_t trials) {
    const std::scoped_lock lock(mutex_);
    fewest_ = std::min(trials, fewest_.value_or(trials));
  }
  std::optional<std::uint64_t> fewest() const { return fewest_; }  // once the threads are done

 private:
  std::mutex mutex_;
  std::optional<std::uint64_t> fewest_;
};

// The methods that may be used. They are tried in the order of Basis.
struct Methods {
  bool exact = true;
  bool formula = true;
  std::uint64_t trials = 0;
  StreamKey key;                 // the same for all inputs, so that their samples share their luck
  double level = 0;              // the chance that a sample's interval is wrong
  RolledCallback rolled;         // for progress, if it is wanted
  std::optional<double> target;  // a number that Reading::admits() will be asked about
  double seconds = 0;            // if above 0, `trials` is a default that is lowered to this work
  LoweredTrials* lowered = nullptr;   // is told when that happens
  std::optional<double> first_share;  // of the solver's budget, to try before the whole of it
};

// The chance of each value of one output.
struct Chances {
  Basis basis = Basis::kExact;
  std::vector<Outcome> table;              // ascending; empty if its `given` cannot hold
  std::vector<std::uint32_t> inputs_read;  // in any order, with repeats
};

// The rule takes the inputs, but its chances at them cannot be worked out.
class UnsolvedError : public InputError {
 public:
  using InputError::InputError;
};

// A command has one, which any number of its threads may use. Its functions throw an InputError if
// the rule refuses the inputs or a trial fails, and Interrupted once the command is stopped.
class Evaluator {
 public:
  // `control` must outlive it.
  Evaluator(const Settings& settings, const Control& control)
      : budget_(settings.budget), threads_(settings.thread_count()), control_(control) {}

  // Steps of an evaluation, on the command's budget and with its stop.
  void solve_exactly(Evaluation& evaluation, double budget_share = 1,  // of the budget's time
                     std::optional<std::size_t> only_output = {});
  void roll(Evaluation& evaluation, const Methods& methods) const;

  // The counted work of the trials that `methods` asks for, judged from a few others.
  double rolling_seconds(Evaluation& evaluation, const Methods& methods) const;

  // One for each quantity. Where a loop could be cut off, it measures how often that happens, even
  // if the figures need no more work.
  std::vector<Reading> read(const Rule& rule, const Inputs& inputs,
                            std::span<const Quantity> quantities, const Methods& methods);

  // From the solver, or with `use_formula` from a rate's formula, which no loop's limit can bias.
  // It throws an UnsolvedError for an output that is unsolved, continuous or cut off.
  Chances chances(const Rule& rule, const Inputs& inputs, std::size_t output, bool use_formula);

 private:
  std::optional<ExactSolution> solve_in_turn(const Program& program, double budget_share,
                                             std::optional<std::size_t> only_output);

  ExactBudget budget_;
  unsigned threads_;
  const Control& control_;
  std::mutex mutex_;
  std::condition_variable freed_;
  unsigned free_places_ = 2;  // for large solves
};

}  // namespace truehit
