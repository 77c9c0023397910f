#include "engine/commands/run/claims.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "engine/commands/run/ranking.h"
#include "engine/evaluate/rounding.h"
#include "engine/methods/reference/reference.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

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
  if (claim.tail) result.tail = claim.tail->text;
  switch (claim.kind) {
    case Claim::Kind::kIs:
      result.is = target.low;
      if (claim.expression) result.is_text = claim.written;
      break;
    case Claim::Kind::kAbout: result.about = claim.written; break;
    case Claim::Kind::kBounds:
      if (std::isfinite(target.low)) result.min = target.low;
      if (std::isfinite(target.high)) result.max = target.high;
      if (claim.min_expression) result.min_text = claim.min_expression->source.text;
      if (claim.max_expression) result.max_text = claim.max_expression->source.text;
      break;
    case Claim::Kind::kAbove:
    case Claim::Kind::kBelow: break;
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

// The expression, if any, that gave the end of the target which lies nearest to `value`.
const std::optional<Query>& nearest_expression(const Claim& claim, Interval target, double value) {
  if (claim.kind != Claim::Kind::kBounds) return claim.expression;
  const bool is_low = std::abs(value - target.low) < std::abs(value - target.high);
  return is_low ? claim.min_expression : claim.max_expression;
}

}  // namespace

ClaimResult judge_claim(const Rule& rule, const Claim& claim, Interval target,
                        const Evidence& evidence, std::optional<double> share_of, double level) {
  ClaimResult result = restate(rule, claim, target);
  const Reading best = evidence.best(share_of, level);
  if (best.basis == Basis::kNothing) return result;
  result.basis = best.basis;
  result.actual = best.value;
  if (best.basis == Basis::kSimulation) result.interval = best.interval;
  result.approximate = best.approximate;
  if (!best.is_sound()) return result;

  const bool is_sampled = best.basis == Basis::kSimulation;
  const bool is_share = evidence.is_chance(share_of);
  if (is_sampled) {
    const double slack = is_share ? 0 : evidence.mean_slack();
    const Interval wide{target.low - slack, target.high + slack};
    result.verdict = verdict_on(best.interval, claim.kind, is_share ? share_target(target) : wide);
    return result;
  }
  std::function<Interval()> reach;
  const std::optional<Query>& expression = nearest_expression(claim, target, best.value);
  if (expression) {
    const double end = &expression == &claim.max_expression ? target.high : target.low;
    reach = [&, end] { return reach_of_query(rule, *evidence.inputs, *expression, end); };
  }
  const bool holds = evidence.matches(best, share_of, target, reach);
  result.verdict = holds ? ClaimVerdict::kHolds : ClaimVerdict::kRefuted;
  if (best.basis == Basis::kFormula && is_share && (best.value == 0 || best.value == 1)) {
    const Interval rounded = evidence.formula_reach();
    result.rounded = is_rounded(rounded);
    // A formula that can round to either side of a certainty, such as 1/3 + 2/3, is taken for one.
    const bool falls_short = result.rounded && rounded.low >= 0 && rounded.high <= 1;
    const bool is_all_or_none = !expression && (target.high <= 0 || target.low >= 1);
    if (holds && falls_short && is_all_or_none) result.verdict = ClaimVerdict::kUndecided;
  }
  return result;
}

bool asks_certainty(const Rule& rule, const Inputs& inputs, const Claim& claim, Interval target) {
  if (target.low != 1) return false;
  const std::optional<Query>& expression =
      claim.kind == Claim::Kind::kBounds ? claim.min_expression : claim.expression;
  return !expression || reach_of_query(rule, inputs, *expression, 1).low >= 1;
}

ClaimResult judge_between(const Rule& rule, const Claim& claim, const Standing& own,
                          OtherCase other) {
  ClaimResult result = restate(rule, claim, {});
  result.basis = own.basis;
  if (own.basis != Basis::kNothing) result.actual = own.value;
  if (own.basis == Basis::kSimulation) result.interval = own.range;
  result.approximate = own.approximate;
  result.rounded = own.is_rounded;
  other.gap = gap_between(own, other.standing);
  if (other.gap == Gap::kNone) result.verdict = ClaimVerdict::kRefuted;
  if (other.gap == Gap::kClear) {
    const bool holds = (other.standing.value < own.value) == other.is_claimed_lower;
    result.verdict = holds ? ClaimVerdict::kHolds : ClaimVerdict::kRefuted;
  }
  result.other = std::move(other);
  return result;
}

std::vector<Interval> claim_targets(const Rule& rule, const Case& source) {
  std::vector<Interval> targets;
  for (const auto& claim : source.claims) {
    Interval& target = targets.emplace_back(claim->target);
    const auto value = [&](const Query& query) {
      return evaluate_query(rule, source.inputs, query);
    };
    if (claim->expression) target.low = target.high = value(*claim->expression);
    if (claim->min_expression) target.low = value(*claim->min_expression);
    if (claim->max_expression) target.high = value(*claim->max_expression);
    if (claim->tail && claim->tail->expression) value(*claim->tail->expression);  // for its faults
    const double highest =
        std::max(claim->min_expression ? target.low : 0, claim->max_expression ? target.high : 0);
    if (claim->is_chance(rule) && highest > 1 + analytic_slack(1)) {
      throw InputError(
          fmt::format("a claim on {} has a bound of {}, but a rate is never above 1.",
                      backticked(rule.outputs[claim->output].name), number_text(highest)),
          "Divide a percentage by 100, or cap the expression with `min(1, ...)`.");
    }
    if (target.low > target.high) {
      throw InputError(fmt::format("a claim on {} has a `max` of {}, below its `min` of {}.",
                                   backticked(rule.outputs[claim->output].name),
                                   number_text(target.high), number_text(target.low)),
                       "Check their expressions.");
    }
  }
  return targets;
}

unsigned count_tests(const Rule& rule, const Claim& claim) {
  const bool has_formula = !claim.value && !claim.tail && rule.outputs[claim.output].formula;
  if (claim.is_between_cases()) return has_formula ? 2 : 1;  // the other's formula is checked too
  return has_formula ? 0 : 1;
}

}  // namespace truehit
