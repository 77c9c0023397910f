#include "engine/commands/run/claims.h"

#include <cmath>
#include <functional>

#include "engine/evaluate/rounding.h"
#include "engine/methods/reference/reference.h"

namespace truehit {
namespace {

ClaimResult restate(const Rule& rule, const Claim& claim, Interval target) {
  const Output& output = rule.outputs[claim.output];
  ClaimResult result{.of = output.name, .note = claim.note, .expect_refuted = claim.expect_refuted};
  if (claim.value && output.kind == OutputKind::kShares) {
    result.value = rule.symbols[static_cast<Symbol>(*claim.value)];
  } else if (claim.value) {
    result.value = *claim.value;
  }
  switch (claim.kind) {
    case Claim::Kind::kIs:
      result.is = target.low;
      if (claim.expression) result.is_text = claim.written;
      break;
    case Claim::Kind::kAbout: result.about = claim.written; break;
    case Claim::Kind::kBounds:
      if (std::isfinite(target.low)) result.min = target.low;
      if (std::isfinite(target.high)) result.max = target.high;
      break;
  }
  return result;
}

// A sampled share gets slack only for a target just outside 0..1, so that one trial refutes a
// certainty however many others there are.
Interval share_target(Interval target) {
  if (target.low > 1 && target.low <= 1 + analytic_slack(1)) target.low = 1;
  if (target.high < 0 && target.high >= -analytic_slack(0)) target.high = 0;
  return target;
}

ClaimVerdict verdict_on(Interval interval, Claim::Kind kind, Interval target) {
  if (interval.high < target.low || interval.low > target.high) return ClaimVerdict::kRefuted;
  const bool clear = target.contains(interval.low) && target.contains(interval.high);
  return clear || kind != Claim::Kind::kBounds ? ClaimVerdict::kHolds : ClaimVerdict::kUndecided;
}

}  // namespace

ClaimResult judge_claim(const Rule& rule, const Claim& claim, Interval target,
                        const Evidence& evidence, double level) {
  ClaimResult result = restate(rule, claim, target);
  const Reading best = evidence.best(claim.value, level);
  if (best.basis == Basis::kNothing) return result;

  const bool is_sampled = best.basis == Basis::kSimulation;
  const bool is_share = claim.value || evidence.output.kind == OutputKind::kRate;
  result.basis = best.basis;
  result.actual = best.value;
  if (is_sampled) result.interval = best.interval;
  result.approximate = best.approximate;
  if (!best.is_sound()) return result;

  if (is_sampled) {
    const double slack = is_share ? 0 : evidence.mean_slack();
    const Interval wide{target.low - slack, target.high + slack};
    result.verdict = verdict_on(best.interval, claim.kind, is_share ? share_target(target) : wide);
    return result;
  }
  std::function<Interval()> reach;
  if (claim.expression) {
    reach = [&] { return reach_of_query(rule, *evidence.inputs, *claim.expression, target.low); };
  }
  const bool holds = evidence.matches(best, claim.value, target, reach);
  result.verdict = holds ? ClaimVerdict::kHolds : ClaimVerdict::kRefuted;
  if (best.basis == Basis::kFormula && is_share && (best.value == 0 || best.value == 1)) {
    const Interval rounded = evidence.formula_reach();
    result.rounded = is_rounded(rounded);
    // A formula that can round to either side of a certainty, such as 1/3 + 2/3, is taken for one.
    const bool falls_short = result.rounded && rounded.low >= 0 && rounded.high <= 1;
    const bool asks_certainty = !claim.expression && (target.high <= 0 || target.low >= 1);
    if (holds && falls_short && asks_certainty) result.verdict = ClaimVerdict::kUndecided;
  }
  return result;
}

std::vector<Interval> claim_targets(const Rule& rule, const Case& source) {
  std::vector<Interval> targets;
  for (const auto& claim : source.claims) {
    Interval& target = targets.emplace_back(claim->target);
    if (!claim->expression) continue;
    target.low = target.high = evaluate_query(rule, source.inputs, *claim->expression);
  }
  return targets;
}

bool may_need_test(const Rule& rule, const Claim& claim) {
  return claim.value || !rule.outputs[claim.output].formula;
}

}  // namespace truehit
