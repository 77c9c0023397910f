#include "engine/commands/run/run_case.h"

#include <utility>
#include <vector>

#include "engine/commands/run/case_roller.h"
#include "engine/commands/run/claims.h"
#include "engine/commands/run/precision.h"
#include "engine/commands/run/uncertainty.h"
#include "engine/evaluate/describe.h"
#include "engine/evaluate/scheduler.h"
#include "engine/evaluate/verdicts.h"
#include "engine/text/error.h"

namespace truehit {
namespace {

// Gives the levels at which to judge the case.
Levels run_fixed_trials(Evaluation& evaluation, const Case& source, CaseRoller& roller,
                        const CaseContext& context) {
  const auto solve = [&] {
    if (context.options.exact) context.evaluator.solve_exactly(evaluation);
  };
  Tally tally;
  const auto roll = [&] { roller.extend_sample(tally, source.trials); };
  // In both branches the solver's error goes before a trial's, so the error never depends on a
  // race.
  if (context.options.exact && source.trials > kChunkTrials) {
    work_alongside(solve, roll);
  } else {
    solve();
    roll();
  }
  evaluation.set_sample(std::move(tally));
  return context.levels;
}

// Gives the levels that are left for the last look. The solver goes first, since a mean's interval
// takes its width from the exact table.
Levels run_to_precision(Evaluation& evaluation, const Case& source, CaseRoller& roller,
                        const CaseContext& context) {
  if (context.options.exact) context.evaluator.solve_exactly(evaluation);
  const auto judge = [&](const Tally& tally, Levels levels) {
    evaluation.set_sample(tally);
    return evaluation.judge_outputs(levels);
  };
  Sample sample =
      roll_to_precision(roller, {context.options.precision, source.trials, context.levels, judge});
  evaluation.set_sample(std::move(sample.tally));
  return sample.levels;
}

void fill_result(std::size_t index, const Rule& rule, const Case& source,
                 const CaseContext& context, CaseResult& result) {
  Evaluation evaluation(rule, source.inputs);
  const Program& program = evaluation.program();
  evaluation.evaluate_formulas();
  const std::vector<Interval> targets = claim_targets(rule, source);

  CaseRoller roller(index, evaluation, source, context);
  const double precision = context.options.precision;
  const Levels levels = precision > 0 ? run_to_precision(evaluation, source, roller, context)
                                      : run_fixed_trials(evaluation, source, roller, context);
  const CutOff cut_off = evaluation.cut_off();
  result.trials = cut_off.trials;
  result.cut_off = cut_off.count;
  result.cut_off_chance = cut_off.chance;
  result.outputs = evaluation.judge_outputs(levels);
  // An output that the carried trials lack is judged on the other trials alone.
  const std::vector<std::uint64_t>& missed = roller.carried().missed;
  for (std::size_t i = 0; i < missed.size(); ++i) {
    if (missed[i] == 0) continue;
    result.outputs[i] =
        judge_output(rule, evaluation.evidence(i), result.trials - missed[i], levels);
    result.outputs[i].no_exact = evaluation.why_unsolved(i);
  }
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const Claim& claim = *source.claims[i];
    result.claims.push_back(
        judge_claim(rule, claim, targets[i], evaluation.evidence(claim.output), levels.test));
  }
  if (precision > 0) result.precision = {precision, reaches_precision(result.outputs, precision)};
  if (context.options.uncertainty) {
    result.uncertainty = measure_uncertainty(program, source, context);
  }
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
    fill_result(index, rule, source, context, result);
  } catch (const Interrupted&) {
    return std::nullopt;
  } catch (const TrialError& error) {
    result.error = error.what();
  }
  return result;
}

}  // namespace truehit
