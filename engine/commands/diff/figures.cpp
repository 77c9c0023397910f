#include "engine/commands/diff/figures.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "engine/evaluate/evidence.h"
#include "engine/evaluate/summary.h"
#include "engine/stats/binomial.h"
#include "engine/stats/mean_error.h"

namespace truehit::diffing {
namespace {

struct Measurement {
  FigureValue figure;
  std::function<Interval(double level)> sampled_interval;  // empty for an analytic value
  bool approximate = false;

  Interval interval(double level) const {
    return sampled_interval ? sampled_interval(level) : Interval{figure.value, figure.value};
  }
};

using Measure = std::optional<Measurement>;

Measure analytic(const std::optional<double>& value, Basis basis) {
  return value ? Measure(Measurement{{*value, basis}}) : std::nullopt;
}

Measure measure_chance(const std::optional<double>& exact, std::uint64_t count, std::uint64_t n) {
  if (exact || n == 0) return analytic(exact, Basis::kExact);
  return Measurement{{static_cast<double>(count) / static_cast<double>(n), Basis::kSimulation},
                     [=](double level) { return binomial_interval(count, n, level); }};
}

// The span of every value that either side is known to take.
Interval joint_range(const OutputResult& one, const OutputResult& other) {
  Interval range{HUGE_VAL, -HUGE_VAL};
  for (const OutputResult* output : {&one, &other}) {
    if (!output->distribution) continue;
    for (const auto* summary : {&output->distribution->sampled, &output->distribution->exact}) {
      if (!*summary) continue;
      range = {std::min(range.low, (*summary)->lowest), std::max(range.high, (*summary)->highest)};
    }
  }
  return range;
}

// A result does not hold an output's bounds, so the extremes that were seen stand in for them. The
// interval is widened to the run's own, which used the true bounds and so allows for rare values.
Interval interval_by_range(const OutputResult& output, Interval range, double level) {
  const double width = range.high - range.low;
  if (!std::isfinite(width) || output.n < 2) return {-HUGE_VAL, HUGE_VAL};
  const Interval seen = bounded_error(width, output.distribution->sampled->deviation, output.n)
                            ->interval(*output.figure.empirical, level);
  const Interval own = output.figure.interval.value_or(seen);
  return {std::min(seen.low, own.low), std::max(seen.high, own.high)};
}

// Under the null hypothesis, the other result's exact table is the distribution of this sample.
Measure measure_mean(const OutputResult& output, const OutputResult& other) {
  const Figure& figure = output.figure;
  if (!figure.empirical || !output.distribution || !output.distribution->sampled) return {};

  const FigureValue mean{*figure.empirical, Basis::kSimulation};
  if (other.distribution) {
    const std::vector<Outcome>& table = other.distribution->table;
    if (table.size() > 1 && std::isfinite(table.back().value - table.front().value)) {
      const auto by_table = [&](double level) {
        return tilted_error(table, output.n)->interval(*output.figure.empirical, level);
      };
      return Measurement{mean, by_table};
    }
  }
  const auto interval = [&](double level) {
    return interval_by_range(output, joint_range(output, other), level);
  };
  return Measurement{mean, interval, true};
}

// Whether an exact mean without a table lies far from its own sample, by that sample's spread. It
// then rests on values too rare to come up, which the other result's sample will lack as well.
bool rests_on_rare_values(const OutputResult& output) {
  const Figure& figure = output.figure;
  const std::optional<DistributionResult>& distribution = output.distribution;
  if (!figure.exact || !figure.empirical || !distribution || !distribution->sampled) return false;
  const double error = distribution->sampled->deviation / std::sqrt(static_cast<double>(output.n));
  return distribution->table.empty() && std::abs(*figure.empirical - *figure.exact) > 4 * error;
}

// A sample goes before a closed form here, unlike in Figure::best(): a rule can change while its
// `formula` stays, and only the sample would show that.
Measure measure_figure(const OutputResult& output, const OutputResult& other) {
  const Figure& figure = output.figure;
  if (!other.figure.exact && other.n > 0 && rests_on_rare_values(output)) {
    return measure_mean(output, other);
  }
  if (figure.exact || output.n == 0) return analytic(figure.best(), figure.basis());
  if (output.kind == OutputKind::kMean) return measure_mean(output, other);
  return measure_chance(std::nullopt, output.hits.value_or(0), output.n);
}

bool is_solved(const OutputResult& output) {
  return output.figure.exact || (!output.shares.empty() && output.shares.front().figure.exact);
}

// A choice that the rule lacks has a share of 0.
Measure measure_share(const OutputResult& output, const std::string& choice) {
  const auto share = std::ranges::find(output.shares, choice, &Share::choice);
  if (share != output.shares.end()) {
    return measure_chance(share->figure.exact, share->count, output.n);
  }
  return output.n > 0 || is_solved(output) ? analytic(0.0, Basis::kExact) : std::nullopt;
}

Measure measure_deviation(const OutputResult& output) {
  if (!output.distribution || !output.distribution->exact) return {};
  return analytic(output.distribution->exact->deviation, Basis::kExact);
}

Measure measure_given(const OutputResult& output, const CaseResult& whole) {
  return measure_chance(is_solved(output) ? output.given_chance.value_or(1) : output.given_chance,
                        output.n, whole.trials);
}

// The mean of |value|, as near as the result tells it. It scales the rounding slack of a mean near
// 0.
double magnitude_of(const OutputResult& output) {
  if (!output.distribution) return 0;
  const double magnitude = mean_magnitude(output.distribution->table);
  const std::optional<DistributionSummary>& sampled = output.distribution->sampled;
  return magnitude == 0 && sampled ? sampled->deviation : magnitude;
}

Compared how_compared(const Measure& old, const Measure& now) {
  if (!old) return Compared::kNot;
  if (!now) return Compared::kValueLost;
  const bool is_sampled = old->sampled_interval || now->sampled_interval;
  return is_sampled ? Compared::kBySample : Compared::kAnalytically;
}

// The solver gives a chance of 0 or 1 only when it is so, and no slack blurs that.
bool certainty_changed(const FigureValue& old, const FigureValue& now) {
  const auto is_certain = [](double chance) { return chance == 0 || chance == 1; };
  return old.basis == Basis::kExact && now.basis == Basis::kExact &&
         is_certain(old.value) != is_certain(now.value);
}

struct OutputComparison {
  const OutputResult& before;
  const OutputResult& after;
  const Thresholds& thresholds;
  std::vector<Move>& moves;

  Compared compare_shares() const {
    std::set<std::string> choices;
    for (const Share& share : before.shares) choices.insert(share.choice);
    for (const Share& share : after.shares) choices.insert(share.choice);
    Compared compared = Compared::kNot;
    for (const std::string& choice : choices) {
      const Measure old = measure_share(before, choice);
      const Measure now = measure_share(after, choice);
      if (compared != Compared::kBySample) compared = how_compared(old, now);
      judge({.kind = Move::Kind::kShare, .choice = choice}, old, now);
    }
    return compared;
  }

  Compared compare_figure() const {
    const bool is_rate = before.kind == OutputKind::kRate;
    const Measure old_formula = analytic(before.figure.formula, Basis::kFormula);
    const Measure new_formula = analytic(after.figure.formula, Basis::kFormula);
    Measure old = measure_figure(before, after);
    Measure now = measure_figure(after, before);
    // A closed form may be wrong, so it is compared with the other closed form if there is one.
    if (old && now && old_formula && new_formula &&
        (old->figure.basis == Basis::kFormula || now->figure.basis == Basis::kFormula)) {
      old = old_formula;
      now = new_formula;
    }
    const Move::Kind kind = is_rate ? Move::Kind::kRate : Move::Kind::kMean;
    if (!judge({.kind = kind, .is_chance = is_rate}, old, now)) {
      judge({.kind = Move::Kind::kFormula, .is_chance = is_rate}, old_formula, new_formula);
      if (shape_of(before).outcomes.empty() || shape_of(after).outcomes.empty()) {
        judge({.kind = Move::Kind::kDeviation, .is_chance = false}, measure_deviation(before),
              measure_deviation(after));
      }
      if (auto move = moved_shape(before, after, thresholds)) moves.push_back(std::move(*move));
    }
    return how_compared(old, now);
  }

  // Adds `move`, with its two values, if their intervals do not meet.
  bool judge(Move move, const Measure& old, const Measure& now) const {
    if (!old || !now) return false;
    double magnitude = std::max(std::abs(old->figure.value), std::abs(now->figure.value));
    if (!move.is_chance) {
      magnitude = std::max({magnitude, magnitude_of(before), magnitude_of(after)});
    }
    const bool is_sharp = move.is_chance && certainty_changed(old->figure, now->figure);
    const bool is_tolerant = thresholds.tolerance > 0;
    const double accepted =
        is_sharp && !is_tolerant ? 0 : thresholds.tolerance + analytic_slack(magnitude);
    if (std::abs(now->figure.value - old->figure.value) <= accepted) return false;

    const bool two_samples = old->sampled_interval && now->sampled_interval;
    const double level = thresholds.level / (two_samples ? 2 : 1);
    const Interval one = old->interval(level);
    const Interval other = now->interval(level);
    if (!(std::max(one.low - other.high, other.low - one.high) > accepted)) return false;

    move.output = before.name;
    move.before = old->figure;
    move.after = now->figure;
    move.approximate = old->approximate || now->approximate;
    moves.push_back(std::move(move));
    return true;
  }
};

}  // namespace

double most_tests(const OutputResult& output) {
  // One is of its `given`. A mean has a test of its distribution as well as its own.
  if (output.kind == OutputKind::kShares) return 1 + static_cast<double>(output.shares.size());
  return output.kind == OutputKind::kMean ? 3 : 2;
}

Compared compare_figures(const OutputResult& before, const OutputResult& after,
                         const CasePair& cases, const Thresholds& thresholds,
                         std::vector<Move>& moves) {
  const OutputComparison comparison{before, after, thresholds, moves};
  const Compared compared = before.kind == OutputKind::kShares ? comparison.compare_shares()
                                                               : comparison.compare_figure();
  const Measure given_now = measure_given(after, cases.after);
  comparison.judge({.kind = Move::Kind::kGiven}, measure_given(before, cases.before), given_now);
  // An output whose `given` never held has no value. The test of `given` has already judged that.
  return compared == Compared::kValueLost && given_now ? Compared::kNot : compared;
}

}  // namespace truehit::diffing
