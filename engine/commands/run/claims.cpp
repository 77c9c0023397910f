#include "engine/commands/run/claims.h"

#include <cmath>
#include <memory>

#include "engine/evaluate/estimate.h"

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

std::optional<double> exact_figure(const Claim& claim, const Evidence& evidence) {
  if (evidence.exact == nullptr) return std::nullopt;
  if (!claim.value) return evidence.exact->mean;
  if (!evidence.has_table()) return std::nullopt;
  return evidence.exact->probability(*claim.value);
}

std::unique_ptr<Estimate> sampled_figure(const Claim& claim, const Evidence& evidence) {
  if (!claim.value) return estimate_output(evidence);
  const Histogram& histogram = evidence.tally.histogram;
  const std::uint64_t count = histogram.count(*claim.value);
  if (histogram.width() > 0 && count > 0) return nullptr;  // other values share its bin
  return estimate_share(count, evidence.tally.n());
}

Interval widened(Interval bounds, double slack) {
  return {bounds.low - slack, bounds.high + slack};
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
  if (evidence.exact != nullptr && evidence.exact->given == 0) return result;

  const std::optional<double> exact = exact_figure(claim, evidence);
  if (exact || (evidence.formula && !claim.value)) {
    const double actual = exact ? *exact : *evidence.formula;
    const double slack = claim.value ? analytic_slack(actual) : evidence.slack();
    result.basis = exact ? Basis::kExact : Basis::kFormula;
    result.actual = actual;
    result.verdict = verdict_on({actual, actual}, claim.kind, widened(target, slack));
    return result;
  }

  const std::unique_ptr<Estimate> estimate = sampled_figure(claim, evidence);
  if (estimate) result.interval = estimate->interval(level);
  if (!result.interval) return result;
  const bool is_share = claim.value || evidence.output.kind == OutputKind::kRate;
  result.basis = Basis::kSimulation;
  result.actual = estimate->value();
  result.approximate = estimate->approximate();
  result.verdict = verdict_on(*result.interval, claim.kind,
                              is_share ? share_target(target) : widened(target, evidence.slack()));
  return result;
}

bool may_need_test(const Rule& rule, const Claim& claim) {
  return claim.value || !rule.outputs[claim.output].formula;
}

}  // namespace truehit
