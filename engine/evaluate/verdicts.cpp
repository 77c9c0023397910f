#include "engine/evaluate/verdicts.h"

#include <algorithm>

#include "engine/evaluate/rounding.h"
#include "engine/evaluate/summary.h"
#include "engine/stats/histogram_fit.h"
#include "engine/stats/strays.h"

namespace truehit {
namespace {

bool rejects(const Figure& figure, Levels levels) {
  return figure.comparison && figure.comparison->p_value <= levels.test;
}

void judge_figure(const Evidence& evidence, Levels levels, OutputResult& result) {
  result.figure = estimate_output(evidence.analytic(), evidence, levels);
  const std::optional<double> exact = result.figure.exact;
  const std::optional<double> formula = result.figure.formula;
  const bool rejected = rejects(result.figure, levels);
  const bool analytic_differ =
      exact && formula && exact != formula &&
      !evidence.matches(evidence.best(std::nullopt, 0), std::nullopt, {*formula, *formula},
                        [&] { return evidence.formula_reach(); });
  if (evidence.output.kind == OutputKind::kRate && exact != formula &&
      (formula == 0.0 || formula == 1.0)) {
    result.figure.rounded_formula = is_rounded(evidence.formula_reach());
  }
  // The second test only tells which of the two is wrong, so it adds no false alarm.
  const bool formula_rejected =
      analytic_differ ? rejects(estimate_output({.formula = formula}, evidence, levels), levels)
                      : rejected;
  if (exact && rejected) result.mismatches.push_back(Mismatch::kSimulationAndExact);
  if (formula && formula_rejected) result.mismatches.push_back(Mismatch::kSimulationAndFormula);
  if (analytic_differ) result.mismatches.push_back(Mismatch::kExactAndFormula);
}

// One comparison for all the choices, which split one test's level evenly.
std::optional<Comparison> compare_together(const std::vector<Share>& shares) {
  if (shares.empty() || !shares.front().figure.comparison) return std::nullopt;
  const auto p_value = [](const Share& share) { return share.figure.comparison->p_value; };
  Comparison together = *std::ranges::min_element(shares, {}, p_value)->figure.comparison;
  together.p_value = std::min(1.0, together.p_value * static_cast<double>(shares.size()));
  for (const Share& share : shares) {
    const std::optional<double> resolution = share.figure.comparison->resolution;
    together.resolution = resolution && together.resolution
                              ? std::max(resolution, together.resolution)
                              : std::nullopt;
  }
  return together;
}

void judge_shares(const Rule& rule, const Evidence& evidence, Levels levels, OutputResult& result) {
  const std::vector<Symbol>& choices = evidence.output.choices;
  const Levels each{levels.test / static_cast<double>(choices.size()), levels.interval};
  for (const Symbol choice : choices) {
    const std::uint64_t count = evidence.tally.histogram.count(choice);
    Figure analytic;
    if (evidence.has_table()) analytic.exact = evidence.exact->probability(choice);
    result.shares.push_back(
        {rule.symbols[choice], count,
         estimate_share(analytic, count, result.n, each, evidence.expected_strays())});
  }
  result.figure.comparison = compare_together(result.shares);
  if (rejects(result.figure, levels)) result.mismatches.push_back(Mismatch::kSimulationAndExact);
}

// The solver makes sure that a tail which it leaves out cannot move the mean. If the rarest rows
// that it kept still move the deviation, so would that tail, and the true one may be infinite.
bool tail_decides_deviation(const ExactOutput& exact) {
  if (exact.left_out == 0) return false;
  std::vector<Outcome> common = exact.table;
  std::erase_if(common, [&](const Outcome& row) { return row.probability < 1e3 * exact.left_out; });
  if (common.empty()) return false;
  const double deviation = deviation_of(exact.table);
  return deviation - deviation_of(common) > 1e-6 * (deviation + mean_magnitude(common));
}

void judge_distribution(const Evidence& evidence, Levels levels, OutputResult& result) {
  DistributionResult& distribution = result.distribution.emplace();
  distribution.histogram = evidence.tally.histogram;
  if (result.n > 0) distribution.sampled = summarize(evidence.tally);
  if (!evidence.has_table()) return;

  const std::vector<Outcome>& table = evidence.exact->table;
  if (!tail_decides_deviation(*evidence.exact)) {
    distribution.exact = summarize(table);
    distribution.table = table;
    const bool is_partial = evidence.exact->left_out > 0;
    distribution.goes_lower = is_partial && evidence.bounds.low < table.front().value;
    distribution.goes_higher = is_partial && evidence.bounds.high > table.back().value;
  }
  if (result.n == 0) return;
  // A bin that is an interval would hide an impossible value beside a possible one.
  const bool possible = evidence.exact->probability(evidence.tally.lowest) > 0 &&
                        evidence.exact->probability(evidence.tally.highest) > 0;
  distribution.p_value = allowing_for_strays(evidence.expected_strays(), [&](std::uint64_t strays) {
    return possible || strays > 0 ? histogram_p_value(evidence.tally.histogram, table, strays) : 0;
  });
  if (*distribution.p_value <= levels.test) {
    result.mismatches.push_back(Mismatch::kHistogramAndExact);
  }
}

}  // namespace

OutputResult judge_output(const Rule& rule, const Evidence& evidence, std::uint64_t trials,
                          Levels levels) {
  const Output& output = evidence.output;
  OutputResult result{.name = output.name, .kind = output.kind, .n = evidence.tally.n()};
  result.no_exact = evidence.unsolved;
  switch (output.kind) {
    case OutputKind::kRate:
      result.hits = evidence.tally.histogram.count(1);
      judge_figure(evidence, levels, result);
      break;
    case OutputKind::kMean:
      judge_figure(evidence, levels, result);
      judge_distribution(evidence, levels, result);
      break;
    case OutputKind::kShares: judge_shares(rule, evidence, levels, result); break;
  }
  if (output.conditional && evidence.exact != nullptr) {
    result.given_chance = evidence.exact->given;
    if (trials > 0 && share_p_value(result.n, trials, evidence.exact->given,
                                    evidence.expected_strays()) <= levels.test) {
      result.mismatches.push_back(Mismatch::kGivenAndExact);
    }
  }

  const Figure& figure = result.figure;
  if (!result.mismatches.empty()) {
    result.verdict = Verdict::kDiffers;
  } else if (evidence.cut_off.biases()) {
    result.verdict = Verdict::kUnchecked;  // it biases all methods alike, so a match shows nothing
  } else if (figure.comparison || (figure.exact && figure.formula)) {
    result.verdict = Verdict::kAgrees;
  }
  return result;
}

unsigned count_tests(const Output& output, bool with_exact) {
  if (!with_exact) return output.formula ? 1 : 0;
  return 1 + (output.kind == OutputKind::kMean ? 1 : 0) + (output.conditional ? 1 : 0);
}

}  // namespace truehit
