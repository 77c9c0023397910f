// Pushes a distribution through the steps of a plan.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine/methods/exact/continuous.h"
#include "engine/methods/exact/joint_distribution.h"
#include "engine/methods/exact/mixture.h"
#include "engine/methods/exact/slice.h"

namespace truehit::exact {

// A goal's value in the states where its `given` holds. Weights are chances among all trials.
struct Finding {
  std::vector<double> values;
  std::vector<double> weights;
  double not_given = 0;
};

class Runner {
 public:
  // A long loop may stop once the chance that it is still running is below `negligible`.
  // Cut-offs and pieces of continuous ranges whose chance is below `remote` are dropped uncounted,
  // so findings are exact only if it is 0.
  Runner(const Survey& survey, std::size_t goals, double negligible, double remote, Meter& meter);

  void run(const Block& steps);

  std::vector<Finding>& findings() { return findings_; }
  Continuum& continuum() { return continuum_; }

  // At least the chance of the trials that were left out in this way.
  double neglected() const { return neglected_; }

 private:
  // runner.cpp: steps whose result has a distribution for each set of values that they read.
  void run_lookup(const Step& step);
  Distribution& look_up(const Step& step, const Table& table, std::size_t row);
  Distribution solve_draw(const Step& step);
  Distribution take_distribution(ValueId id);
  void report(const Step& step);
  void put_back(const Step& step, Table table);
  void put_back_spread(const Step& step, Table table, std::span<const Shifted> sources);

  // instructions.cpp
  void run_instruction(const Step& step);
  bool run_if_decided(const Step& step);
  void run_in_each_row(const Step& step);
  void run_continuous(const Step& step);
  void run_select(const Step& step);
  void run_comparison(const Step& step, std::size_t side);
  void run_sum(const Step& step, std::size_t side);
  void run_extreme(const Step& step);
  bool is_free(const Step& step, std::size_t operand) const;
  Distribution& take_free(ValueId id, std::optional<Distribution>& storage);
  double compute(const Instruction& instruction, double a, double b, double c) const;

  // loops.cpp
  void run_loop(const Step& step);

  const Survey& survey_;
  Meter& meter_;
  State state_;
  Continuum continuum_;
  double negligible_;
  double remote_;
  double neglected_ = 0;
  std::vector<Finding> findings_;
  // By the step's value, negated for a part, followed by the values that it reads.
  struct KeyHash {
    std::size_t operator()(const std::vector<double>& key) const;
  };
  std::unordered_map<std::vector<double>, Distribution, KeyHash> solved_;
  std::vector<double> key_;
};

}  // namespace truehit::exact
