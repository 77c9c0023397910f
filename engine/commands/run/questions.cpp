#include "engine/commands/run/questions.h"

#include "engine/commands/run/claims.h"
#include "engine/commands/run/ranking.h"
#include "engine/evaluate/tail_evaluation.h"

namespace truehit {
namespace {

Methods methods_for(const Case& source, std::uint64_t trials, const CaseContext& context) {
  return {.exact = context.options.exact,
          .trials = trials,
          .key = stream_key(source.seed, source.id),
          .rolled = [&context](std::uint64_t /*trials*/) { context.offer_progress(); }};
}

// Calls `use` with the evidence on a measure, and with the level that its sample has.
template <class Use>
auto on_evidence(const Questions& asked, const Measure& measure, double level, const Use& use) {
  const Evidence whole = asked.evaluation.evidence(measure.output);
  if (!measure.tail) return use(whole, level);
  const Case& source = asked.entry.source;
  const TailEvaluation tail(whole, measure, asked.context.evaluator,
                            methods_for(source, whole.cut_off.trials, asked.context),
                            source.budget_share);
  return use(tail.evidence(), level * TailEvaluation::kShareOfLevel);
}

// The other case is worked out afresh, since it may come a million cases later, on another machine,
// or be no part of this run. If it fails, it has no figure.
Reading read_other(const Questions& asked, const Case& other, const Measure& measure,
                   double level) {
  const CaseContext& context = asked.context;
  Methods methods = methods_for(other, other.trials, context);
  methods.level = level;
  methods.seconds = other.trials_are_default ? context.trial_seconds : 0;
  if (context.options.precision > 0) methods.trials = asked.evaluation.cut_off().trials;
  std::optional<Rule> of_share;
  if (measure.value || measure.tail) of_share = rule_of_share(asked.entry.rule, measure);
  const Rule& rule = of_share ? *of_share : asked.entry.rule;
  const Quantity quantity{measure.output};
  try {
    return context.evaluator.read(rule, other.inputs, {&quantity, 1}, methods).front();
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

ClaimResult Questions::judge(const Claim& claim, Interval target, double level) const {
  return on_evidence(*this, claim, level, [&](const Evidence& evidence, double own_level) {
    if (!claim.is_between_cases()) {
      return judge_claim(entry.rule, claim, target, evidence, own_level);
    }
    const Case other = entry.whole.counterpart(entry.source, claim.written);
    return judge_between(entry.rule, claim, evidence, own_level, other.id,
                         read_other(*this, other, claim, level));
  });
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
  return on_evidence(*this, measure, level, [&](const Evidence& evidence, double own_level) {
    return standing_of(evidence, measure.value, own_level);
  });
}

}  // namespace truehit
