// One case, and what the methods have found of it so far. Every command gets its figures here.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/evaluate/evidence.h"
#include "engine/evaluate/scheduler.h"
#include "engine/evaluate/solver_gate.h"
#include "engine/methods/program/program.h"
#include "engine/methods/tally/sampler.h"
#include "engine/rule/tree.h"

namespace truehit {

// A step throws an InputError if the rule refuses the inputs, and a TrialError if a trial or a
// formula fails. Once program() has been called, solving and rolling may run at the same time.
class Evaluation {
 public:
  // `rule` and `inputs` must outlive it.
  Evaluation(const Rule& rule, const Inputs& inputs);

  const Program& program();  // bound when it is first needed
  void evaluate_formulas();
  std::unique_ptr<Sampler> make_sampler(SamplerKind kind);

  // These two throw Interrupted once `stop` is set.
  void solve_exactly(SolverGate& solver, const std::atomic<bool>& stop);
  void roll(StreamKey key, std::uint64_t trials, const std::atomic<bool>& stop,
            const RolledCallback& rolled);

  // In place of roll(), for trials that came from make_sampler() by way of a checkpoint or a rank.
  void set_sample(Tally tally);

  // Whether a loop's limit could stop a trial, and neither the solver nor a sample has shown how
  // often one does.
  bool has_unmeasured_cut_off();

  CutOff cut_off() const;
  Evidence evidence(std::size_t output) const;  // valid until the next step
  Message why_unsolved(std::size_t output) const;

  // Every output by every method so far, with the methods tested against each other.
  std::vector<OutputResult> judge_outputs(Levels levels) const;

  // The inputs that the steps so far have read, in any order and with repeats.
  const std::vector<std::uint32_t>& inputs_read() const { return inputs_read_; }

 private:
  const Rule& rule_;
  const Inputs& inputs_;
  std::vector<std::uint32_t> inputs_read_;
  std::optional<Program> program_;
  bool loose_bounds_ = false;
  std::vector<std::optional<double>> formulas_;  // empty until they are evaluated
  ExactSolution solution_;                       // without outputs until it is sought
  Tally tally_;
};

// Whether the rule has a `while` anywhere.
bool has_loop(const Rule& rule);

}  // namespace truehit
