#include "engine/evaluate/evaluation.h"

#include <algorithm>
#include <cmath>

#include "engine/evaluate/loop_limits.h"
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

// Whether an exact value misses its formula by no more than a harmless share of trials could make
// up, if their values would grow far past all others without the limit.
bool limit_could_explain(const Evidence& evidence, const OutputResult& result) {
  constexpr double kFarPast = 1e4;
  if (evidence.cut_off.biases() || result.kind != OutputKind::kMean ||
      std::ranges::count(result.mismatches, Mismatch::kExactAndFormula) == 0) {
    return false;
  }
  return std::abs(*result.figure.exact - *result.figure.formula) <=
         kFarPast * evidence.cut_off_slack(false);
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

void Evaluation::evaluate_formulas(std::optional<std::size_t> only_output) {
  inputs_read_.reserve(2 * rule_.inputs.size());  // a fit comes here for each row of its log
  formulas_ = closed_forms(rule_, inputs_, &inputs_read_, nullptr, only_output);
}

std::unique_ptr<Sampler> Evaluation::make_sampler(SamplerKind kind) {
  return kind == SamplerKind::kVector ? make_vector_sampler(program())
                                      : make_reference_sampler(rule_, inputs_);
}

bool Evaluation::has_unmeasured_cut_off() {
  return !solution_.cut_off && tally_.trials == 0 && has_loop(rule_) && !program().loops.empty();
}

std::string Evaluation::advice_on(const CutOff& found) const {
  return program_ ? advise_on_cut_off(*program_, found, solution_.cuts) : std::string();
}

CutOff Evaluation::cut_off() const {
  CutOff found{tally_.cut_off, tally_.trials, solution_.cut_off};
  if (!found.biases()) return found;
  if (!advised_ || advised_->trials != found.trials || advised_->chance != found.chance) {
    found.advice = advice_on(found);
    advised_ = found;
  }
  found.advice = advised_->advice;
  return found;
}

Evidence Evaluation::evidence(std::size_t output) const {
  static const OutputTally no_trials;
  Evidence evidence{.output = rule_.outputs[output],
                    .tally = tally_.outputs.empty() ? no_trials : tally_.outputs[output],
                    .loose_bounds = loose_bounds_,
                    .cut_off = cut_off(),
                    .rule = &rule_,
                    .inputs = &inputs_};
  if (!solution_.outputs.empty()) {
    evidence.unsolved = solution_.outputs[output].unsolved;
    if (evidence.unsolved.empty()) evidence.exact = &solution_.outputs[output];
  }
  if (!formulas_.empty()) evidence.formula = formulas_[output];
  if (program_) {
    const Range& range = (*program_)[program_->outputs[output].value].range;
    evidence.bounds = {range.low, range.high};
    evidence.follows_loop = evidence.exact != nullptr && solution_.cut_off != 0 &&
                            follows_a_loop(*program_, program_->outputs[output]);
  }
  return evidence;
}

std::vector<OutputResult> Evaluation::judge_outputs(Levels levels,
                                                    std::span<const std::uint64_t> missed) const {
  std::vector<OutputResult> results;
  for (std::size_t output = 0; output < rule_.outputs.size(); ++output) {
    const std::uint64_t trials = tally_.trials - (missed.empty() ? 0 : missed[output]);
    const Evidence found = evidence(output);
    results.push_back(judge_output(rule_, found, trials, levels));
    if (limit_could_explain(found, results.back())) {
      results.back().limit_advice = advice_on(found.cut_off);
    }
  }
  return results;
}

bool has_loop(const Rule& rule) {
  return holds_loop(rule.body) || std::ranges::any_of(rule.functions, holds_loop, &Function::body);
}

}  // namespace truehit
