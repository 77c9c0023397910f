// How the Propagator turns the weighted values that it recorded for a goal into an ExactOutput.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "engine/methods/exact/propagator.h"
#include "engine/methods/program/ranges.h"

namespace truehit::exact {
namespace {

// The greatest chance of an event that is not certain. Rounding must not make it 1.
constexpr double kMaxChance = 1 - 0x1p-53;

// The share of a figure that neglected trials may account for.
constexpr double kTolerance = 1e-13;

// Chances near kMinChance lose their ratios, so no output is conditioned on so rare a `given`.
constexpr double kMinGiven = 1e-280;

struct OutputMoments {
  double mean = 0;
  std::optional<double> variance = 0;
  double magnitude = 0;  // the mean of the absolute value, or a little less
  double largest = 0;
  std::vector<Stratum> strata;
};

// Where a normal value is cut into strata. The narrower a stratum, the less its unknown skew can
// cost a test. A vast mixture gets fewer, to save time.
constexpr auto kFineCuts =
    std::to_array<double>({-15, -9, -6, -4.5, -3, -1.5, 0, 1.5, 3, 4.5, 6, 9, 15});
constexpr auto kCoarseCuts = std::to_array<double>({-5, 5});
constexpr std::size_t kMostCutFinely = 4096;

std::vector<Stratum> strata_of(const std::vector<double>& cells,
                               const std::vector<TruncatedMoments>& parts, double mean,
                               const ContinuousValues& continuous) {
  double spread = std::numeric_limits<double>::min();
  for (const TruncatedMoments& part : parts) {
    spread += part.chance * (std::abs(part.mean - mean) + part.deviation);
  }
  std::span<const double> cuts = kFineCuts;
  if (cells.size() > kMostCutFinely) cuts = kCoarseCuts;
  StrataPool pool(mean, spread);
  for (std::size_t i = 0; i < cells.size(); ++i)
    continuous.stratify(cells[i], parts[i], cuts, pool);
  return pool.strata();
}

// The weights must add up to 1.
OutputMoments moments_of(const std::vector<double>& cells, const std::vector<double>& weights,
                         ContinuousValues& continuous) {
  OutputMoments result;
  std::vector<double> means(cells.size());
  std::vector<double> products(cells.size());
  const bool has_continuous = std::ranges::any_of(cells, is_continuous);
  std::vector<TruncatedMoments> parts(has_continuous ? cells.size() : 0);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const TruncatedMoments cell = continuous.moments(cells[i]);
    means[i] = cell.mean;
    products[i] = weights[i] * cell.mean;
    result.magnitude += std::abs(products[i]);
    result.largest = std::max(result.largest, std::abs(cell.mean));
    *result.variance += weights[i] * cell.deviation * cell.deviation;
    if (has_continuous) parts[i] = {weights[i], cell.mean, cell.deviation};
  }
  result.mean = pairwise_sum(products);
  if (has_continuous) result.strata = strata_of(cells, parts, result.mean, continuous);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    products[i] = weights[i] * (means[i] - result.mean) * (means[i] - result.mean);
  }
  *result.variance += pairwise_sum(products);
  if (!std::isfinite(*result.variance)) result.variance.reset();
  return result;
}

// Whether a tail with this share of the trials could move the mean. Its values lie in `range`. If
// that is unbounded, the passes seen say nothing of later ones, so the values are taken to be huge.
bool tail_could_matter(const Range& range, const OutputMoments& seen, double share) {
  constexpr double kHuge = 1e250;
  const double bound = std::max(-range.low, range.high);
  const double largest = bound < kHuge ? bound : std::max(seen.largest, kHuge);
  return share > kTolerance || share * largest > kTolerance * seen.magnitude;
}

// The range of a value outside all loops, given closer ranges for the results of some.
Range range_given(const Analysis& analysis, const std::unordered_map<ValueId, Range>& results,
                  ValueId value) {
  if (results.empty()) return analysis.program[value].range;
  Program narrowed = analysis.program;
  for (ValueId id = 0; id <= value; ++id) {
    if (const auto found = results.find(id); found != results.end()) {
      narrowed.code[id].range = found->second;
    } else if (analysis.values[id].loop == kFalse && !is_face_count(narrowed[id].code)) {
      program::infer_range(narrowed, narrowed.code[id]);
    }
  }
  return narrowed[value].range;
}

// A chance too small for a double is raised to kMinChance, and many such chances may be summed. The
// error shows in the mean only if it is multiplied by a huge value.
bool underflow_could_matter(const OutputMoments& moments, double given) {
  const double error = 1e6 * kMinChance / given * moments.largest;
  return error > kTolerance * moments.magnitude + 1e-18;
}

}  // namespace

std::optional<ExactOutput> Propagator::take_output(const Goal& goal, std::size_t index) {
  const Program& program = analysis_.program;
  WeightedValues recorded = std::move(recorded_[index]);
  ExactOutput output{.stray_chance = std::min(1.0, stray_chance_)};
  if (recorded.values.empty()) {
    return neglected_ > 0 && goal.given != kFalse ? std::nullopt : std::optional(output);
  }
  const double given = normalise(recorded.weights);
  output.given = given / (given + recorded.not_given);
  if (recorded.not_given > 0 || (neglected_ > 0 && goal.given != kTrue)) {
    output.given = std::min(output.given, kMaxChance);
  }
  if (neglected_ > kTolerance * output.given) return std::nullopt;
  if (output.given < kMinGiven) {
    return ExactOutput{.unsolved = "its `given` is too unlikely for the solver's arithmetic"};
  }

  OutputMoments moments;
  // A rate reads no stand-ins, but may come with some from a total that nothing reads.
  const bool is_cut_off = goal.kind == Goal::Kind::kCutOff;
  const bool has_stand_ins =
      has_stand_ins_ && !is_cut_off && program.rule->outputs[goal.index].kind == OutputKind::kMean;
  if (has_stand_ins || std::ranges::any_of(recorded.values, is_continuous)) {
    moments = moments_of(recorded.values, recorded.weights, continuous_);
    if (has_stand_ins) moments.strata.clear();
  } else {
    const Distribution all(std::move(recorded.values), std::move(recorded.weights), budget_);
    budget_.spend(30 * all.size());
    budget_.check_memory(48 * all.size());
    moments = moments_of(all.values(), all.weights(), continuous_);
    output.table.reserve(all.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
      output.table.push_back({all.values()[i], all.weights()[i]});
    }
  }

  if (underflow_could_matter(moments, output.given)) {
    return ExactOutput{.unsolved =
                           "a vast value of it is too unlikely for the solver's arithmetic"};
  }

  const bool is_rate = is_cut_off || program.rule->outputs[goal.index].kind == OutputKind::kRate;
  const bool incomplete = neglected_ > 0 && (is_cut_off || !program.is_constant(goal.value));
  if (incomplete && !is_cut_off &&
      tail_could_matter(program[goal.value].range, moments, neglected_ / output.given) &&
      tail_could_matter(range_given(analysis_, result_ranges_, goal.value), moments,
                        neglected_ / output.given)) {
    return std::nullopt;
  }
  if (incomplete && is_rate && output.table.size() == 1) {
    const bool seen = output.table.front().value != 0;
    output.table = {{0, seen ? kMinChance : 1}, {1, seen ? 1 : kMinChance}};
  }
  if (incomplete || output.table.size() > 1) {
    for (Outcome& row : output.table) row.probability = std::min(row.probability, kMaxChance);
  }
  output.mean = is_rate ? output.probability(1) : moments.mean;
  // A chance of a cut-off that is within the error is harmless, but its size is unknown.
  if (is_cut_off && output.mean > 0 && output.mean <= std::max(neglected_, kMinGiven)) {
    output.mean.reset();
  }
  output.variance = is_rate ? output.probability(0) * output.probability(1) : moments.variance;
  output.strata = std::move(moments.strata);
  output.left_out = incomplete ? neglected_ / output.given : 0;
  output.has_sliver = has_sliver_ || continuous_.has_sliver();
  return output;
}

}  // namespace truehit::exact
