#include "engine/commands/diff/figures.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "engine/commands/diff/shape.h"
#include "engine/evaluate/evidence.h"
#include "engine/evaluate/summary.h"
#include "engine/stats/binomial.h"
#include "engine/stats/mean_error.h"

namespace truehit::diff {
namespace {

struct Measured {
  StoredValue reading;
  std::function<Interval(double level)> sampled_interval;  // empty for an analytic value
  bool approximate = false;

  Interval interval(double level) const {
    return sampled_interval ? sampled_interval(level) : Interval{reading.value, reading.value};
  }
};

using Measure = std::optional<Measured>;

Measure analytic(const std::optional<double>& value, Basis basis) {
  return value ? Measure(Measured{{*value, basis}}) : std::nullopt;
}

Measure measure_chance(const std::optional<double>& exact, std::uint64_t count, std::uint64_t n) {
  if (exact || n == 0) return analytic(exact, Basis::kExact);
  return Measured{{static_cast<double>(count) / static_cast<double>(n), Basis::kSimulation},
                  [=](double level) { return binomial_interval(count, n, level); }};
}

// The span of every value that either side is known to take.
Interval joint_range(const OutputResult& one, const OutputResult& other) {
  Interval range{HUGE_VAL, -HUGE_VAL};
  for (const OutputResult* output : {&one, &other}) {
    if (!output->distribution) continue;
    for (const auto* spread : {&output->distribution->sampled, &output->distribution->exact}) {
      if (!*spread) continue;
      range = {std::min(range.low, (*spread)->lowest), std::max(range.high, (*spread)->highest)};
    }
  }
  return range;
}

// The values seen stand in for bounds. The run's own interval knew the real ones, so it allows for
// a jackpot that never came up.
Interval interval_by_range(const OutputResult& output, Interval range, double level) {
  const double width = range.high - range.low;
  if (!std::isfinite(width) || output.n < 2) return {-HUGE_VAL, HUGE_VAL};
  const Interval seen = error_from_bounds(width, output.distribution->sampled->deviation, output.n)
                            ->interval(*output.figure.empirical, level);
  const Interval own = output.figure.interval.value_or(seen);
  return {std::min(seen.low, own.low), std::max(seen.high, own.high)};
}

// If nothing has changed, the other side's exact table is the law of this side's sample.
Measure measure_mean(const OutputResult& output, const OutputResult& other) {
  const Figure& figure = output.figure;
  if (figure.exact) return analytic(figure.exact, Basis::kExact);
  if (!figure.empirical || !output.distribution || !output.distribution->sampled) return {};

  const StoredValue reading{*figure.empirical, Basis::kSimulation};
  if (other.distribution) {
    const std::vector<Outcome>& law = other.distribution->table;
    if (law.size() > 1 && std::isfinite(law.back().value - law.front().value)) {
      const auto by_law = [&](double level) {
        return error_from_table(law, output.n)->interval(*output.figure.empirical, level);
      };
      return Measured{reading, by_law};
    }
  }
  const auto interval = [&](double level) {
    return interval_by_range(output, joint_range(output, other), level);
  };
  return Measured{reading, interval, true};
}

Measure measure_figure(const OutputResult& output, const OutputResult& other) {
  const Measure best = output.kind == OutputKind::kMean
                           ? measure_mean(output, other)
                           : measure_chance(output.figure.exact, output.hits.value_or(0), output.n);
  return best ? best : analytic(output.figure.formula, Basis::kFormula);
}

// A choice that the rule lacks has a share of 0.
Measure measure_share(const OutputResult& output, const std::string& choice) {
  const auto share = std::ranges::find(output.shares, choice, &Share::choice);
  if (share != output.shares.end()) {
    return measure_chance(share->figure.exact, share->count, output.n);
  }
  const bool has_values =
      output.n > 0 || (!output.shares.empty() && output.shares.front().figure.exact);
  return has_values ? analytic(0.0, Basis::kExact) : std::nullopt;
}

Measure measure_deviation(const OutputResult& output) {
  if (!output.distribution || !output.distribution->exact) return {};
  return analytic(output.distribution->exact->deviation, Basis::kExact);
}

Measure measure_given(Side side) {
  const OutputResult& output = side.output;
  const bool solved =
      output.figure.exact || (!output.shares.empty() && output.shares.front().figure.exact);
  return measure_chance(solved ? output.given_chance.value_or(1) : output.given_chance, output.n,
                        side.trials);
}

// The mean of |value|, as near as the result tells it, so that a mean of 0 has some slack too.
double magnitude_of(const OutputResult& output) {
  if (!output.distribution) return 0;
  const double magnitude = mean_magnitude(output.distribution->table);
  const std::optional<DistributionSummary>& sampled = output.distribution->sampled;
  return magnitude == 0 && sampled ? sampled->deviation : magnitude;
}

class FigureJudge {
 public:
  FigureJudge(const OutputResult& before, const OutputResult& after, const Allowance& allowance,
              std::vector<Move>& moves)
      : before_(before), after_(after), allowance_(allowance), moves_(moves) {}

  Compared compare_shares() {
    std::set<std::string> choices;
    for (const Share& share : before_.shares) choices.insert(share.choice);
    for (const Share& share : after_.shares) choices.insert(share.choice);
    Compared compared = Compared::kNot;
    for (const std::string& choice : choices) {
      const Measure old = measure_share(before_, choice);
      const Measure now = measure_share(after_, choice);
      if (compared != Compared::kBySample) compared = how_compared(old, now);
      judge({.what = Move::What::kShare, .choice = choice}, old, now);
    }
    return compared;
  }

  Compared compare_figure() {
    const bool is_rate = before_.kind == OutputKind::kRate;
    const Measure old_formula = analytic(before_.figure.formula, Basis::kFormula);
    const Measure new_formula = analytic(after_.figure.formula, Basis::kFormula);
    Measure old = measure_figure(before_, after_);
    Measure now = measure_figure(after_, before_);
    // A closed form may be wrong, so like is held against like where it can be.
    if (old && now && old_formula && new_formula &&
        (old->reading.basis == Basis::kFormula || now->reading.basis == Basis::kFormula)) {
      old = old_formula;
      now = new_formula;
    }
    const Move::What what = is_rate ? Move::What::kRate : Move::What::kMean;
    if (!judge({.what = what, .is_chance = is_rate}, old, now)) {
      judge({.what = Move::What::kFormula, .is_chance = is_rate}, old_formula, new_formula);
      if (shape_of(before_).masses.empty() || shape_of(after_).masses.empty()) {
        judge({.what = Move::What::kDeviation, .is_chance = false}, measure_deviation(before_),
              measure_deviation(after_));
      }
      if (auto move = moved_shape(before_, after_, allowance_)) moves_.push_back(std::move(*move));
    }
    return how_compared(old, now);
  }

  // Adds `move`, with its readings, if they lie apart.
  bool judge(Move move, const Measure& old, const Measure& now) {
    if (!old || !now) return false;
    double magnitude = std::max(std::abs(old->reading.value), std::abs(now->reading.value));
    if (!move.is_chance) {
      magnitude = std::max({magnitude, magnitude_of(before_), magnitude_of(after_)});
    }
    const double accepted = allowance_.tolerance + analytic_slack(magnitude);
    if (std::abs(now->reading.value - old->reading.value) <= accepted) return false;

    const bool two_samples = old->sampled_interval && now->sampled_interval;
    const double level = allowance_.level / (two_samples ? 2 : 1);
    const Interval one = old->interval(level);
    const Interval other = now->interval(level);
    if (!(std::max(one.low - other.high, other.low - one.high) > accepted)) return false;

    move.output = before_.name;
    move.before = old->reading;
    move.after = now->reading;
    move.approximate = old->approximate || now->approximate;
    moves_.push_back(std::move(move));
    return true;
  }

 private:
  static Compared how_compared(const Measure& old, const Measure& now) {
    if (!old) return Compared::kNot;
    if (!now) return Compared::kValueLost;
    return old->sampled_interval || now->sampled_interval ? Compared::kBySample
                                                          : Compared::kAnalytically;
  }

  const OutputResult& before_;
  const OutputResult& after_;
  const Allowance& allowance_;
  std::vector<Move>& moves_;
};

}  // namespace

double most_tests(const OutputResult& output) {
  constexpr double kOfGiven = 1;
  if (output.kind == OutputKind::kShares) {
    return kOfGiven + static_cast<double>(output.shares.size());
  }
  return kOfGiven + (output.kind == OutputKind::kMean ? 2 : 1);
}

Compared compare_figures(Side before, Side after, const Allowance& allowance,
                         std::vector<Move>& moves) {
  FigureJudge judge(before.output, after.output, allowance, moves);
  const Compared compared =
      before.output.kind == OutputKind::kShares ? judge.compare_shares() : judge.compare_figure();
  const Measure given_now = measure_given(after);
  judge.judge({.what = Move::What::kGiven}, measure_given(before), given_now);
  // Where a `given` never held, the test just made is the one that says whether that is news.
  return compared == Compared::kValueLost && given_now ? Compared::kNot : compared;
}

}  // namespace truehit::diff
