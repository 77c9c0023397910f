#include "engine/commands/run/claims.h"

#include <fmt/format.h>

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
    case Claim::Kind::kBelow:
      result.other = OtherCase{claim.kind == Claim::Kind::kAbove, claim.written};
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

// The expression, if any, that gave the end of the target which lies nearest to `value`.
const std::optional<Query>& nearest_expression(const Claim& claim, Interval target, double value) {
  if (claim.kind != Claim::Kind::kBounds) return claim.expression;
  const bool is_low = std::abs(value - target.low) < std::abs(value - target.high);
  return is_low ? claim.min_expression : claim.max_expression;
}

void add_reading(const Reading& reading, ClaimResult& result) {
  if (reading.basis == Basis::kNothing) return;
  result.basis = reading.basis;
  result.actual = reading.value;
  if (reading.basis == Basis::kSimulation) result.interval = reading.interval;
  result.approximate = reading.approximate;
}

}  // namespace

ClaimResult judge_claim(const Rule& rule, const Claim& claim, Interval target,
                        const Evidence& evidence, double level) {
  ClaimResult result = restate(rule, claim, target);
  const Reading best = evidence.best(claim.value, level);
  add_reading(best, result);
  if (!best.is_sound()) return result;

  const bool is_sampled = best.basis == Basis::kSimulation;
  const bool is_share = claim.value || evidence.output.kind == OutputKind::kRate;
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
  const bool holds = evidence.matches(best, claim.value, target, reach);
  result.verdict = holds ? ClaimVerdict::kHolds : ClaimVerdict::kRefuted;
  if (best.basis == Basis::kFormula && is_share && (best.value == 0 || best.value == 1)) {
    const Interval rounded = evidence.formula_reach();
    result.rounded = is_rounded(rounded);
    // A formula that can round to either side of a certainty, such as 1/3 + 2/3, is taken for one.
    const bool falls_short = result.rounded && rounded.low >= 0 && rounded.high <= 1;
    const bool asks_certainty = !expression && (target.high <= 0 || target.low >= 1);
    if (holds && falls_short && asks_certainty) result.verdict = ClaimVerdict::kUndecided;
  }
  return result;
}

ClaimResult judge_between(const Rule& rule, const Claim& claim, const Evidence& evidence,
                          double level, const std::string& other_id, const Reading& other) {
  ClaimResult result = restate(rule, claim, {});
  add_reading(evidence.best(claim.value, level), result);
  const Standing own = standing_of(evidence, claim.value, level);
  result.rounded = own.is_rounded;
  OtherCase& compared = result.other.value();
  compared.id = other_id;
  compared.standing = standing_of(other, own.is_chance);
  compared.gap = gap_between(own, compared.standing);
  if (compared.gap == Gap::kNone) result.verdict = ClaimVerdict::kRefuted;
  if (compared.gap == Gap::kClear) {
    const bool holds = (other.value < own.value) == compared.is_claimed_lower;
    result.verdict = holds ? ClaimVerdict::kHolds : ClaimVerdict::kRefuted;
  }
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
    if (target.low > target.high) {
      throw InputError(fmt::format("a claim on {} has a `max` of {}, below its `min` of {}.",
                                   backticked(rule.outputs[claim->output].name),
                                   number_text(target.high), number_text(target.low)),
                       "Check their expressions.");
    }
  }
  return targets;
}

bool may_need_test(const Rule& rule, const Claim& claim) {
  return claim.value || claim.tail || claim.is_between_cases() ||
         !rule.outputs[claim.output].formula;
}

}  // namespace truehit
