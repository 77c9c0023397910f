#include "engine/commands/run/precision.h"

#include <algorithm>
#include <cmath>

#include "engine/scenario/scenario.h"
#include "engine/stats/special.h"

namespace truehit {
namespace {

// The first look is meant to be the only one, so it has most of each level.
constexpr double kFirstLookShare = 0.9;

// The later looks get 1/2, 1/6, 1/12... of the rest. One that must be the last takes all that is
// left.
Levels levels_at_look(Levels whole, double look, bool is_last) {
  double share = is_last ? 1 : kFirstLookShare;
  if (look > 1) share = (1 - kFirstLookShare) / (look - 1) / (is_last ? 1 : look);
  return {whole.test * share, whole.interval * share};
}

// The longer side of an output's widest interval, if it has any.
std::optional<double> half_width_of(const OutputResult& output) {
  std::optional<double> half_width;
  const auto include = [&](const Figure& figure) {
    if (!figure.interval || !figure.empirical) return;
    half_width = std::max({half_width.value_or(0), figure.interval->high - *figure.empirical,
                           *figure.empirical - figure.interval->low});
  };
  include(output.figure);
  for (const Share& share : output.shares) include(share.figure);
  return half_width;
}

// The standard deviation of one value, for the figure that varies most.
double sampled_deviation(const OutputResult& output) {
  if (output.distribution && output.distribution->sampled) {
    return output.distribution->sampled->deviation;
  }
  const auto variance = [](const Figure& figure) {
    return figure.empirical.value_or(0) * (1 - figure.empirical.value_or(0));
  };
  double most = variance(output.figure);
  for (const Share& share : output.shares) most = std::max(most, variance(share.figure));
  return std::sqrt(most);
}

// The trials that an output calls for, judging by those so far. A poor estimate costs time,
// but never coverage.
double trials_wanted(const OutputResult& output, double trials, const PrecisionGoal& goal) {
  // An output that no run could settle gets an ordinary sample, unless the user has set a cap.
  constexpr auto kLimit = static_cast<double>(kMaxTrials);
  constexpr auto kOrdinary = static_cast<double>(kDefaultTrials);
  const double if_hopeless = goal.most_trials < kMaxTrials ? kLimit : kOrdinary;
  if (output.given_chance == 0.0) return 0;

  const std::optional<double> half_width = half_width_of(output);
  if (!half_width) {
    if (!output.given_chance) {
      // Go on until the chance that `given` holds is itself shown to be below the target.
      const double to_rule_out = -std::log(goal.levels.interval / 2) / goal.target;
      if (output.n > 0) return 2 * trials;
      return to_rule_out > kLimit ? if_hopeless : std::max(to_rule_out, kOrdinary);
    }
    const double guess = 1 / (*output.given_chance * goal.target * goal.target);
    return guess > kLimit ? if_hopeless : std::max(guess, 2 * trials);
  }

  // An interval narrows with the root of the trials, or at best, with no hit yet, in step with
  // them.
  const double excess = *half_width / goal.target;
  const double z = stats::normal_quantile(goal.levels.interval / 2);
  const double by_deviation = std::pow(z * sampled_deviation(output) / goal.target, 2);
  const double least = trials * std::max(excess, by_deviation / static_cast<double>(output.n));
  return excess > 1 && least > kLimit ? if_hopeless : trials * excess * excess;
}

double trials_wanted(Evaluation& evaluation, Levels levels, const PrecisionGoal& goal) {
  const auto trials = static_cast<double>(evaluation.tally().trials);
  double wanted = 0;
  for (const OutputResult& output : evaluation.judge_outputs(levels)) {
    wanted = std::max(wanted, trials_wanted(output, trials, goal));
  }
  return wanted;
}

// Whole chunks, unless it is the cap.
std::uint64_t sample_size(double wanted, std::uint64_t most) {
  const double chunks = std::ceil(std::clamp(wanted, 1.0, 1e18) / kChunkTrials);
  return std::min(static_cast<std::uint64_t>(chunks) * kChunkTrials, most);
}

// The size of the first look. The pilot grows until it is a fair part of what it calls for.
std::uint64_t run_pilot(Evaluation& evaluation, CaseRoller& roller, const PrecisionGoal& goal) {
  constexpr double kSpare = 1.05;  // so that the first look seldom falls just short
  if (goal.most_trials <= kChunkTrials) return goal.most_trials;
  for (std::uint64_t size = kChunkTrials;;) {
    roller.extend_to(size);
    const double wanted = trials_wanted(evaluation, levels_at_look(goal.levels, 1, false), goal);
    const std::uint64_t planned = sample_size(kSpare * wanted, goal.most_trials);
    if (32 * size >= planned) return planned;
    size = sample_size(static_cast<double>(planned) / 16, 8 * size);
  }
}

}  // namespace

// Trials that were carried over from another release begin the sample, those of its pilot too.
// Their number depends on their values, but independent trials that follow a stopping time continue
// one independent sequence, and the new pilot fixes the looks. So a look keeps its level, as long
// as it comes after all of them. The first look has room for each generation's pilot.
Levels roll_to_precision(Evaluation& evaluation, CaseRoller& roller, const PrecisionGoal& goal) {
  const std::uint64_t planned = run_pilot(evaluation, roller, goal);
  const std::uint64_t room = roller.generation() * (planned / 8 + kChunkTrials);
  std::uint64_t size = sample_size(static_cast<double>(planned + room), goal.most_trials);
  roller.begin_sample();
  for (int look = 1;; ++look, size = std::min(2 * size, goal.most_trials)) {
    if (size < evaluation.tally().trials) continue;
    roller.extend_to(size);
    const bool is_last = size == goal.most_trials;
    const Levels levels = levels_at_look(goal.levels, look, is_last);
    if (is_last || trials_wanted(evaluation, levels, goal) <= static_cast<double>(size)) {
      return levels;
    }
  }
}

bool reaches_precision(const std::vector<OutputResult>& outputs, double target) {
  return std::ranges::all_of(outputs, [&](const OutputResult& output) {
    const std::optional<double> half_width = half_width_of(output);
    return half_width ? *half_width <= target : output.given_chance == 0.0;
  });
}

}  // namespace truehit
