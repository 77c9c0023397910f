#include "engine/commands/run/run_case.h"

#include <algorithm>
#include <exception>
#include <string>

#include "engine/commands/run/case_roller.h"
#include "engine/commands/run/claims.h"
#include "engine/commands/run/precision.h"
#include "engine/commands/run/uncertainty.h"
#include "engine/evaluate/bound_case.h"
#include "engine/evaluate/describe.h"
#include "engine/evaluate/scheduler.h"
#include "engine/evaluate/solver_gate.h"
#include "engine/evaluate/verdicts.h"
#include "engine/text/error.h"

namespace truehit {
namespace {

// A fault of the rule ends the case. A failure of the solver itself, such as a lack of memory,
// leaves the simulation standing. With no outputs, no exact value was sought.
std::optional<ExactSolution> solve_case(const Program& program, const CaseContext& context) {
  if (!context.options.exact) return ExactSolution{};
  try {
    return context.solver.solve(program, context.stop);
  } catch (const TrialError&) {
    throw;
  } catch (const std::exception& error) {
    const ExactOutput none{.unsolved = std::string("the solver failed: ") + error.what()};
    return ExactSolution{.outputs = std::vector(program.outputs.size(), none)};
  }
}

void judge_case(const BoundCase& bound, const Case& source, const Tally& tally,
                const ExactSolution& solution, Levels levels, CaseResult& result) {
  const Program& program = bound.program;
  const Rule& rule = *program.rule;
  result.trials = tally.trials;
  result.cut_off = tally.cut_off;
  result.cut_off_chance = solution.cut_off;

  const bool loose_bounds = has_loose_bounds(program);
  std::vector<Evidence> evidence;
  for (std::size_t index = 0; index < rule.outputs.size(); ++index) {
    const ExactOutput* exact = solution.outputs.empty() ? nullptr : &solution.outputs[index];
    const Range& range = program[program.outputs[index].value].range;
    evidence.push_back({.output = rule.outputs[index],
                        .tally = tally.outputs[index],
                        .exact = exact != nullptr && exact->solved() ? exact : nullptr,
                        .formula = bound.formulas[index],
                        .bounds = {range.low, range.high},
                        .loose_bounds = loose_bounds});
    result.outputs.push_back(judge_output(rule, evidence.back(), tally.trials, levels));
    if (exact != nullptr) result.outputs.back().no_exact = exact->unsolved;
  }
  for (std::size_t index = 0; index < source.claims.size(); ++index) {
    const Claim& claim = *source.claims[index];
    result.claims.push_back(
        judge_claim(rule, claim, bound.targets[index], evidence[claim.output], levels.test));
  }
}

// Each of these two gives false if it was stopped.
bool run_fixed_trials(const BoundCase& bound, const Case& source, CaseRoller& roller,
                      const CaseContext& context, CaseResult& result) {
  std::optional<ExactSolution> solution;
  Tally tally;
  bool is_rolled = false;
  const auto solve = [&] { solution = solve_case(bound.program, context); };
  const auto roll = [&] { is_rolled = roller.extend(tally, source.trials, Stream::kSample); };
  // Either way the solver's fault goes before a trial's, so the error never depends on a race.
  if (context.options.exact && source.trials > kChunkTrials) {
    work_alongside(solve, roll);
  } else {
    solve();
    roll();
  }
  if (!solution || !is_rolled) return false;
  judge_case(bound, source, tally, *solution, context.levels, result);
  return true;
}

// It solves first, since a mean's interval takes its width from the exact table.
bool run_to_precision(const BoundCase& bound, const Case& source, CaseRoller& roller,
                      const CaseContext& context, CaseResult& result) {
  const std::optional<ExactSolution> solution = solve_case(bound.program, context);
  if (!solution) return false;
  const auto judge = [&](const Tally& tally, Levels levels) {
    CaseResult so_far;
    judge_case(bound, source, tally, *solution, levels, so_far);
    return std::move(so_far.outputs);
  };
  const double target = context.options.precision;
  const auto sample = roll_to_precision(roller, {target, source.trials, context.levels, judge});
  if (!sample) return false;
  judge_case(bound, source, sample->tally, *solution, sample->levels, result);
  result.precision = {target, reaches_precision(result.outputs, target)};
  return true;
}

}  // namespace

std::optional<CaseResult> run_case(std::size_t index, const Rule& rule, const Case& source,
                                   const CaseContext& context) {
  CaseResult result{.id = source.id,
                    .group = source.entry,
                    .note = source.note,
                    .inputs = describe_inputs(rule, source.inputs),
                    .seed = source.seed};
  try {
    const BoundCase bound(rule, source);
    CaseRoller roller(index, bound.program, source, context);
    const auto method = context.options.precision > 0 ? run_to_precision : run_fixed_trials;
    if (!method(bound, source, roller, context, result)) return std::nullopt;
    if (context.options.uncertainty) {
      result.uncertainty = measure_uncertainty(bound.program, source, context);
      if (context.stop) return std::nullopt;
    }
  } catch (const TrialError& error) {
    result.error = error.what();
  }
  return result;
}

}  // namespace truehit
