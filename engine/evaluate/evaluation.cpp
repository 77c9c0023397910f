#include "engine/evaluate/evaluation.h"

#include <algorithm>

#include "engine/evaluate/verdicts.h"
#include "engine/methods/program/bind.h"
#include "engine/methods/reference/reference.h"
#include "engine/methods/sample/vector_sampler.h"

namespace truehit {
namespace {

// Ranges allow for a loop that runs to its limit, and for a normal draw far out in its tail.
bool has_loose_bounds(const Program& program) {
  return std::ranges::any_of(program.code, [](const Instruction& instruction) {
    return instruction.code == Code::kLoop ||
           (instruction.code == Code::kDraw && !traits(instruction.draw).bounded);
  });
}

bool holds_loop(const std::vector<Statement>& block) {
  return std::ranges::any_of(block, [](const Statement& statement) {
    return statement.kind == StatementKind::kWhile || holds_loop(statement.body) ||
           holds_loop(statement.otherwise);
  });
}

}  // namespace

const Program& Evaluation::program() {
  if (!program_) {
    const Program& bound = program_.emplace(bind_case(rule_, inputs_));
    loose_bounds_ = has_loose_bounds(bound);
    inputs_read_.insert(inputs_read_.end(), bound.inputs_read.begin(), bound.inputs_read.end());
  }
  return *program_;
}

void Evaluation::evaluate_formulas() {
  inputs_read_.reserve(2 * rule_.inputs.size());  // a fit comes here for each row of its log
  formulas_ = closed_forms(rule_, inputs_, &inputs_read_);
}

std::unique_ptr<Sampler> Evaluation::make_sampler(SamplerKind kind) {
  return kind == SamplerKind::kVector ? make_vector_sampler(program())
                                      : make_reference_sampler(rule_, inputs_);
}

bool Evaluation::has_unmeasured_cut_off() {
  return !solution_.cut_off && tally_.trials == 0 && has_loop(rule_) && !program().loops.empty();
}

Evidence Evaluation::evidence(std::size_t output) const {
  static const OutputTally no_trials;
  Evidence evidence{.output = rule_.outputs[output],
                    .tally = tally_.outputs.empty() ? no_trials : tally_.outputs[output],
                    .loose_bounds = loose_bounds_,
                    .cut_off = cut_off()};
  if (!solution_.outputs.empty()) {
    evidence.unsolved = solution_.outputs[output].unsolved;
    if (evidence.unsolved.empty()) evidence.exact = &solution_.outputs[output];
  }
  if (!formulas_.empty()) evidence.formula = formulas_[output];
  if (program_) {
    const Range& range = (*program_)[program_->outputs[output].value].range;
    evidence.bounds = {range.low, range.high};
  }
  return evidence;
}

std::vector<OutputResult> Evaluation::judge_outputs(Levels levels,
                                                    std::span<const std::uint64_t> missed) const {
  std::vector<OutputResult> results;
  for (std::size_t output = 0; output < rule_.outputs.size(); ++output) {
    const std::uint64_t trials = tally_.trials - (missed.empty() ? 0 : missed[output]);
    results.push_back(judge_output(rule_, evidence(output), trials, levels));
  }
  return results;
}

bool has_loop(const Rule& rule) {
  return holds_loop(rule.body) || std::ranges::any_of(rule.functions, holds_loop, &Function::body);
}

}  // namespace truehit
