#include "engine/methods/exact/output.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace truehit::exact {
namespace {

// The chance of what is nearly certain: rounding must not make it 1.
constexpr double kGreatestChance = 1 - 0x1p-53;

// The share of a figure that neglected trials may account for.
constexpr double kTolerance = 1e-13;

// Chances near kLeastChance no longer stand in the right proportions.
constexpr double kLeastGiven = 1e-280;

struct Spread {
  double mean = 0;
  std::optional<double> variance = 0;
  double magnitude = 0;  // the mean of the absolute value, or a little less
  double largest = 0;
};

// Weights add up to 1.
Spread summarize(const std::vector<double>& cells, const std::vector<double>& weights,
                 Continuum& continuum) {
  Spread result;
  std::vector<double> means(cells.size());
  std::vector<double> terms(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Portion part = continuum.moments(cells[i]);
    means[i] = part.mean;
    terms[i] = weights[i] * part.mean;
    result.magnitude += std::abs(terms[i]);
    result.largest = std::max(result.largest, std::abs(part.mean));
    if (!part.variance) result.variance.reset();
    if (result.variance) *result.variance += weights[i] * *part.variance;
  }
  result.mean = add_up(terms);
  if (!result.variance) return result;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    terms[i] = weights[i] * (means[i] - result.mean) * (means[i] - result.mean);
  }
  *result.variance += add_up(terms);
  if (!std::isfinite(*result.variance)) result.variance.reset();
  return result;
}

// The trials left out are no larger than the value's range allows. If that is open, the passes seen
// say nothing of later ones, so only the thinnest tail that the arithmetic can follow is left out.
bool tail_could_matter(const Range& range, const Spread& seen, double share) {
  constexpr double kVast = 1e250;
  const double bound = std::max(-range.low, range.high);
  const double largest = bound < kVast ? bound : std::max(seen.largest, kVast);
  return share > kTolerance || share * largest > kTolerance * seen.magnitude;
}

// A chance too small for a double is held at kLeastChance, and many such may merge. Only a vast
// value can make that count, in a mean that is not all but 0 anyway.
bool held_chance_could_matter(const Spread& spread, double given) {
  const double error = 1e6 * kLeastChance / given * spread.largest;
  return error > kTolerance * spread.magnitude + 1e-18;
}

}  // namespace

std::optional<ExactOutput> summarise(const Program& program, const Goal& goal, Finding finding,
                                     double neglected, Continuum& continuum, Meter& meter) {
  ExactOutput output;
  if (finding.values.empty()) {
    return neglected > 0 && goal.given != kFalse ? std::nullopt : std::optional(output);
  }
  const double given = normalise(finding.weights);
  output.given = given / (given + finding.not_given);
  if (finding.not_given > 0 || (neglected > 0 && goal.given != kTrue)) {
    output.given = std::min(output.given, kGreatestChance);
  }
  if (neglected > kTolerance * output.given) return std::nullopt;
  if (output.given < kLeastGiven) {
    return ExactOutput{.unsolved = "its `given` is too unlikely for the solver's arithmetic"};
  }

  Spread spread;
  if (std::ranges::any_of(finding.values, is_continuous)) {
    spread = summarize(finding.values, finding.weights, continuum);
  } else {
    const Distribution all(std::move(finding.values), std::move(finding.weights), meter);
    meter.spend(30 * all.size());
    meter.check_room(48 * all.size());
    spread = summarize(all.values(), all.weights(), continuum);
    output.table.reserve(all.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
      output.table.push_back({all.values()[i], all.weights()[i]});
    }
  }

  if (held_chance_could_matter(spread, output.given)) {
    return ExactOutput{.unsolved =
                           "a vast value of it is too unlikely for the solver's arithmetic"};
  }

  const bool is_cut_off = goal.kind == Goal::Kind::kCutOff;
  const bool is_rate = is_cut_off || program.rule->outputs[goal.index].kind == OutputKind::kRate;
  const bool incomplete = neglected > 0 && (is_cut_off || !program.is_constant(goal.value));
  if (incomplete && !is_cut_off &&
      tail_could_matter(program[goal.value].range, spread, neglected / output.given)) {
    return std::nullopt;
  }
  if (incomplete && is_rate && output.table.size() == 1) {
    const bool seen = output.table.front().value != 0;
    output.table = {{0, seen ? kLeastChance : 1}, {1, seen ? 1 : kLeastChance}};
  }
  if (incomplete || output.table.size() > 1) {
    for (Outcome& row : output.table) row.probability = std::min(row.probability, kGreatestChance);
  }
  output.mean = is_rate ? output.probability(1) : spread.mean;
  // Such a chance of a cut-off is known to be harmless, but its size is not known.
  if (is_cut_off && output.mean > 0 && output.mean <= std::max(neglected, kLeastGiven)) {
    output.mean.reset();
  }
  output.variance = is_rate ? output.probability(0) * output.probability(1) : spread.variance;
  return output;
}

}  // namespace truehit::exact
