#include "engine/commands/run/questions.h"

#include <algorithm>

#include "engine/commands/run/claims.h"
#include "engine/commands/run/ranking.h"
#include "engine/evaluate/tail_evaluation.h"
#include "engine/evaluate/verdicts.h"

namespace truehit {
namespace {

Methods methods_for(const Case& source, std::uint64_t trials, const CaseContext& context) {
  return {.exact = context.options.exact,
          .trials = trials,
          .key = stream_key(source.seed, source.id),
          .rolled = [&context](std::uint64_t /*trials*/) { context.offer_progress(); }};
}

// Whether one value's share should be solved by itself, since the table leaves out a long loop's
// tail. That costs a solve, so a value that is missing beside likely ones gets it only on demand.
bool needs_own_solve(const Evidence& whole, double value, bool is_zero_at_stake) {
  if (!whole.has_table()) return false;
  const ExactOutput& exact = *whole.exact;
  const auto nearest = std::ranges::lower_bound(exact.table.begin(), exact.table.end() - 1, value,
                                                {}, &Outcome::value);
  return is_too_rare_for_table(exact,
                               is_zero_at_stake ? exact.probability(value) : nearest->probability);
}

// Calls `use` with the evidence on a measure, the value whose share in it is meant, and the level
// that its sample has.
template <class Use>
auto on_evidence(const Questions& asked, const Measure& measure, double level,
                 bool is_zero_at_stake, const Use& use) {
  const Evidence whole = asked.evaluation.evidence(measure.output);
  const Case& source = asked.entry.source;
  const auto evaluate = [&](const Measure& share, std::uint64_t trials) {
    return TailEvaluation(whole, share, asked.context.evaluator,
                          methods_for(source, trials, asked.context), source.budget_share);
  };
  if (measure.tail) {
    const TailEvaluation tail = evaluate(measure, whole.cut_off.trials);
    return use(tail.evidence(), std::nullopt, level * TailEvaluation::kShareOfLevel);
  }
  if (measure.value && needs_own_solve(whole, *measure.value, is_zero_at_stake)) {
    const TailEvaluation alone =
        evaluate({measure.output, {}, Tail{Operator::kEqual, *measure.value}}, 0);
    if (alone.evidence().exact != nullptr) return use(alone.evidence(), std::nullopt, level);
  }
  return use(whole, measure.value, level);
}

// The other case is worked out afresh, since it may come a million cases later, on another machine,
// or be no part of this run. Without an exact value it is rolled, even to check a formula.
Standing standing_of_other(const Questions& asked, const Case& other, const Measure& measure,
                           double level) {
  const CaseContext& context = asked.context;
  std::optional<Rule> of_share;
  if (measure.value || measure.tail) of_share = rule_of_share(asked.entry.rule, measure);
  Evaluation evaluation(of_share ? *of_share : asked.entry.rule, other.inputs);
  evaluation.program();
  evaluation.evaluate_formulas(measure.output);
  if (context.options.exact) {
    context.evaluator.solve_exactly(evaluation, other.budget_share, measure.output);
  }
  if (evaluation.evidence(measure.output).exact == nullptr || evaluation.has_unmeasured_cut_off()) {
    const bool is_to_precision = context.options.precision > 0;
    Methods methods = methods_for(
        other, is_to_precision ? asked.evaluation.cut_off().trials : other.trials, context);
    if (other.trials_are_default && !is_to_precision) methods.seconds = context.trial_seconds;
    context.evaluator.roll(evaluation, methods);
  }
  const Evidence evidence = evaluation.evidence(measure.output);
  Standing standing = standing_of(evidence, std::nullopt, level);
  if (standing.basis == Basis::kFormula) {
    const Levels levels{level, level};
    standing.is_disputed = judge_output(*evidence.rule, evidence, evidence.cut_off.trials, levels)
                               .is_disputed(standing.basis);
  }
  return standing;
}

}  // namespace

ClaimResult Questions::judge(const Claim& claim, Interval target, double level) const {
  if (!claim.is_between_cases()) {
    const auto judged = [&](const Evidence& evidence, std::optional<double> share_of,
                            double own_level) {
      ClaimResult result = judge_claim(entry.rule, claim, target, evidence, share_of, own_level);
      if (result.verdict == ClaimVerdict::kHolds &&
          asks_certainty(entry.rule, entry.source.inputs, claim, target) &&
          fails_far_out(evidence, claim.output, share_of, context.evaluator,
                        entry.source.budget_share)) {
        result.verdict = ClaimVerdict::kRefuted;
      }
      return result;
    };
    return on_evidence(*this, claim, level, target.high <= 0, judged);
  }
  const Case source = entry.whole.counterpart(entry.source, claim.written);
  OtherCase other{claim.kind == Claim::Kind::kAbove, claim.written, source.id};
  try {
    other.standing = standing_of_other(*this, source, claim, level);
  } catch (const InputError& error) {
    other.error = error.what();
  }
  return judge_between(entry.rule, claim, standing(claim, level), std::move(other));
}

void Questions::settle_ends(std::size_t output, DistributionResult& distribution) const {
  constexpr double kLikely = 1e-12;
  const auto may_pass = [&](const Outcome& end, Operator beyond) {
    if (end.probability < kLikely) return true;
    const TailEvaluation tail(evaluation.evidence(output), {output, {}, Tail{beyond, end.value}},
                              context.evaluator, {}, entry.source.budget_share);
    return tail.evidence().analytic().exact != 0.0;
  };
  const std::vector<Outcome>& table = distribution.table;
  distribution.goes_lower = distribution.goes_lower && may_pass(table.front(), Operator::kLess);
  distribution.goes_higher = distribution.goes_higher && may_pass(table.back(), Operator::kGreater);
}

Standing Questions::standing(const Measure& measure, double level) const {
  const auto placed = [&](const Evidence& evidence, std::optional<double> share_of,
                          double own_level) {
    Standing found = standing_of(evidence, share_of, own_level);
    found.is_disputed = outputs[measure.output].is_disputed(found.basis);
    return found;
  };
  return on_evidence(*this, measure, level, false, placed);
}

}  // namespace truehit
