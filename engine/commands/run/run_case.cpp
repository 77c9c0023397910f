#include "engine/commands/run/run_case.h"

#include <vector>

#include "engine/commands/run/case_roller.h"
#include "engine/commands/run/claims.h"
#include "engine/commands/run/precision.h"
#include "engine/commands/run/questions.h"
#include "engine/commands/run/trial_source.h"
#include "engine/evaluate/describe.h"
#include "engine/evaluate/scheduler.h"
#include "engine/text/error.h"

namespace truehit {
namespace {

// Gives the levels at which to judge the case. The solver's error always goes before a trial's, so
// the error never depends on a race.
Levels solve_and_roll(Evaluation& evaluation, CaseRoller& roller, const Case& source,
                      const CaseContext& context) {
  const std::uint64_t trials = source.trials;
  const auto solve = [&] {
    if (!context.options.exact) return;
    ExactSolution* const kept = context.trials.kept_solution(roller.case_index());
    if (kept != nullptr && !kept->outputs.empty()) return evaluation.set_solution(*kept);
    context.evaluator.solve_exactly(evaluation, source.budget_share);
    if (kept != nullptr) *kept = evaluation.solution();
  };
  if (context.options.precision > 0) {
    solve();  // first, since a mean's interval takes its width from the exact table
    return roll_to_precision(evaluation, roller,
                             {context.options.precision, trials, context.levels});
  }
  const auto roll = [&] {
    roller.begin_sample();
    roller.extend_to(roller.settle_trials());
  };
  if (context.options.exact && trials > kChunkTrials && !context.solves_first) {
    work_alongside(solve, roll);
  } else {
    solve();
    roll();
  }
  return context.levels;
}

void fill_result(const Batch::Entry& entry, Evaluation& evaluation, CaseRoller& roller,
                 const CaseContext& context, CaseResult& result) {
  const Rule& rule = entry.rule;
  const Case& source = entry.source;
  const Program& program = evaluation.program();
  evaluation.evaluate_formulas();
  if (context.given_values != nullptr) context.given_values->apply(entry.index, rule, evaluation);
  const std::vector<Interval> targets = claim_targets(rule, source);

  const Levels levels = solve_and_roll(evaluation, roller, source, context);
  const CutOff cut_off = evaluation.cut_off();
  result.trials = cut_off.trials;
  result.trials_lowered = roller.has_lowered_trials();
  result.cut_off = cut_off.count;
  result.cut_off_chance = cut_off.chance;
  result.cut_off_advice = cut_off.advice;
  result.outputs = evaluation.judge_outputs(levels, roller.missed());
  const Questions questions{entry, evaluation, context, result.outputs};
  for (std::size_t i = 0; i < targets.size(); ++i) {
    result.claims.push_back(questions.judge(*source.claims[i], targets[i], levels.test));
  }
  for (std::size_t i = 0; context.options.distribution && i < result.outputs.size(); ++i) {
    if (auto& distribution = result.outputs[i].distribution)
      questions.settle_ends(i, *distribution);
  }
  if (entry.sorted_by != nullptr) {
    const double share_of_look = levels.test / context.levels.test;  // below 1 with a precision
    result.standing = questions.standing(*entry.sorted_by, share_of_look * context.ranking_level);
  }
  const double precision = context.options.precision;
  if (precision > 0) result.precision = {precision, reaches_precision(result.outputs, precision)};
  if (context.options.uncertainty) {
    result.uncertainty = measure_uncertainty(program, source, context);
  }
}

}  // namespace

std::optional<CaseResult> run_case(const Batch::Entry& entry, const CaseContext& context) {
  const Case& source = entry.source;
  CaseResult result{.id = source.id,
                    .scenario = entry.scenario,
                    .group = source.entry,
                    .note = source.note,
                    .inputs = describe_inputs(entry.rule, source.inputs),
                    .seed = source.seed};
  ++context.counts.cases_started;
  Evaluation evaluation(entry.rule, source.inputs);
  CaseRoller roller(entry, evaluation, context);
  try {
    fill_result(entry, evaluation, roller, context, result);
  } catch (const Interrupted&) {
    return std::nullopt;
  } catch (const TrialError& error) {
    result.error = error.what();
    result.outputs.clear();
    result.claims.clear();
    roller.give_up();
  }
  return result;
}

}  // namespace truehit
