#include "engine/evaluate/tail_evaluation.h"

#include <algorithm>
#include <array>

#include "engine/methods/reference/arithmetic.h"
#include "engine/methods/reference/reference.h"

namespace truehit {
namespace {

struct TailTest {
  Operator comparison;
  double threshold;

  // 1 for a value in the tail, and else 0.
  std::size_t operator()(double value) const {
    return reference::apply(comparison, value, threshold) != 0 ? 1 : 0;
  }
};

// Nothing without a table, or if the share is too rare for it.
std::optional<ExactOutput> exact_tail(const Evidence& whole, TailTest side_of) {
  if (whole.never_occurs()) return *whole.exact;
  if (!whole.has_table()) return std::nullopt;
  const ExactOutput& exact = *whole.exact;
  std::array<double, 2> chances{};
  for (const Outcome& row : exact.table) chances[side_of(row.value)] += row.probability;
  const std::size_t rarer = chances[1] < chances[0] ? 1 : 0;
  if (is_too_rare_for_table(exact, chances[rarer])) return std::nullopt;
  chances[1 - rarer] = chances[rarer] == 0 ? 1 : std::min(1 - chances[rarer], 1 - 0x1p-53);

  ExactOutput tail{.given = exact.given,
                   .mean = chances[1],
                   .variance = chances[0] * chances[1],
                   .left_out = exact.left_out,
                   .has_sliver = exact.has_sliver,
                   .stray_chance = exact.stray_chance};
  if (chances[0] > 0) tail.table.push_back({0, chances[0]});
  if (chances[1] > 0) tail.table.push_back({1, chances[1]});
  return tail;
}

// Nothing if the histogram cannot tell on which side some values lie.
std::optional<OutputTally> sampled_tail(const Histogram& histogram, TailTest side_of) {
  if (!histogram.bare_bins().empty()) return std::nullopt;
  std::array<std::uint64_t, 2> counts{};
  for (const FineCell& cell : histogram.cells()) {
    const bool holds_threshold = Interval{cell.lowest, cell.highest}.contains(side_of.threshold);
    if (holds_threshold && cell.lowest < cell.highest) return std::nullopt;
    counts[side_of(cell.lowest)] += cell.count;
  }
  OutputTally tally;
  if (counts[0] > 0) tally.add(std::vector<Histogram::Bin>{{0, counts[0]}});
  if (counts[1] > 0) tally.add(std::vector<Histogram::Bin>{{1, counts[1]}});
  return tally;
}

}  // namespace

bool is_too_rare_for_table(const ExactOutput& exact, double chance) {
  constexpr double kLeastOverLeftOut = 1e12;
  return chance < kLeastOverLeftOut * exact.left_out;
}

TailEvaluation::TailEvaluation(const Evidence& whole, const Measure& measure, Evaluator& evaluator,
                               const Methods& methods, double budget_share)
    : rule_(rule_of_share(*whole.rule, measure)),
      output_(measure.output),
      evaluation_(rule_, *whole.inputs) {
  const Tail& tail = measure.tail.value();
  const TailTest side_of{tail.comparison,
                         tail.expression
                             ? evaluate_query(*whole.rule, *whole.inputs, *tail.expression)
                             : tail.threshold};
  const std::size_t outputs = rule_.outputs.size();
  evaluation_.program();
  if (const std::optional<ExactOutput> exact = exact_tail(whole, side_of)) {
    evaluation_.set_solution({std::vector(outputs, *exact), whole.cut_off.chance});
  } else if (methods.exact) {
    evaluator.solve_exactly(evaluation_, budget_share, output_);
  }

  const std::optional<OutputTally> sampled = sampled_tail(whole.tally.histogram, side_of);
  if (!sampled && evidence().exact == nullptr) {
    evaluator.roll(evaluation_, methods);
    return;
  }
  evaluation_.tally() = {whole.cut_off.trials, whole.cut_off.count,
                         std::vector(outputs, sampled.value_or(OutputTally{}))};
}

bool fails_far_out(const Evidence& whole, std::size_t output, std::optional<double> share_of,
                   Evaluator& evaluator, double budget_share) {
  if (!whole.is_chance(share_of) || !whole.has_table() || whole.exact->left_out == 0) return false;
  const TailEvaluation opposite(whole,
                                {output, {}, Tail{Operator::kNotEqual, share_of.value_or(1)}},
                                evaluator, {}, budget_share);
  const Evidence evidence = opposite.evidence();
  return evidence.exact != nullptr && !evidence.matches(evidence.best({}, 0), {}, {0, 0});
}

}  // namespace truehit
