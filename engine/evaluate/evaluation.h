// One case, and what the methods have found of it so far. Every command gets its figures here.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/evaluate/evidence.h"
#include "engine/methods/program/program.h"
#include "engine/methods/tally/sampler.h"
#include "engine/rule/tree.h"

namespace truehit {

// A step throws an InputError if the rule refuses the inputs, and a TrialError if a trial or a
// formula fails. Once program() has been called, solving and rolling may run at the same time.
class Evaluation {
 public:
  // `rule` and `inputs` must outlive it.
  Evaluation(const Rule& rule, const Inputs& inputs) : rule_(rule), inputs_(inputs) {}

  const Program& program();  // bound when it is first needed
  void evaluate_formulas(std::optional<std::size_t> only_output = {});
  void set_formula(std::size_t output, double value) { formulas_.at(output) = value; }  // after it
  std::unique_ptr<Sampler> make_sampler(SamplerKind kind);

  // The Evaluator fills these in. A run also gets trials from its checkpoint and from other ranks.
  void set_solution(ExactSolution solution) { solution_ = std::move(solution); }
  const ExactSolution& solution() const { return solution_; }
  Tally& tally() { return tally_; }

  // Whether a loop's limit could stop a trial, and neither the solver nor a sample has shown how
  // often one does.
  bool has_unmeasured_cut_off();

  CutOff cut_off() const;
  Evidence evidence(std::size_t output) const;  // valid until the next step

  // Every output by every method so far, with the methods tested against each other.
  // `missed` has, for each output or for none, the trials that were rolled without that output.
  std::vector<OutputResult> judge_outputs(Levels levels,
                                          std::span<const std::uint64_t> missed = {}) const;

  // The inputs that the steps so far have read, in any order and with repeats.
  const std::vector<std::uint32_t>& inputs_read() const { return inputs_read_; }

 private:
  std::string advice_on(const CutOff& found) const;

  const Rule& rule_;
  const Inputs& inputs_;
  std::vector<std::uint32_t> inputs_read_;
  std::optional<Program> program_;
  bool loose_bounds_ = false;
  std::vector<std::optional<double>> formulas_;  // empty until they are evaluated
  ExactSolution solution_;                       // without outputs until it is sought
  Tally tally_;
  mutable std::optional<CutOff> advised_;  // kept since every output's evidence has a copy
};

// Whether the rule has a `while` anywhere.
bool has_loop(const Rule& rule);

}  // namespace truehit
