#include "engine/evaluate/evidence.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include "engine/evaluate/summary.h"
#include "engine/stats/binomial.h"
#include "engine/stats/mean_error.h"
#include "engine/stats/strays.h"

namespace truehit {
namespace {

std::optional<double> if_finite(double value) {
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

// Infinite if the values lie too far apart to subtract.
double deviation_about(double mean, const std::vector<Stratum>& strata) {
  double deviation = 0;
  for (const Stratum& part : strata) {
    if (!std::isfinite(2 * (part.range.high - mean)) ||
        !std::isfinite(2 * (mean - part.range.low))) {
      return HUGE_VAL;
    }
    deviation = std::hypot(deviation,
                           std::sqrt(part.chance) * std::hypot(part.mean - mean, part.deviation));
  }
  return deviation;
}

double exact_deviation(const Evidence& evidence) {
  return evidence.exact != nullptr ? std::sqrt(evidence.exact->variance.value_or(0)) : 0;
}

// The best test of a mean that the evidence allows.
struct MeanTest {
  TestKind kind = TestKind::kStudent;
  double deviation = 0;              // of one value
  std::unique_ptr<MeanError> error;  // null for one value of an unbounded output
};

MeanTest choose_mean_test(const Evidence& evidence) {
  // Wider bounds than this come from the limits of a double, and say nothing of the output.
  constexpr double kUnbounded = 1e100;
  const std::uint64_t n = evidence.tally.n();
  const double width = evidence.bounds.high - evidence.bounds.low;
  const double deviation = deviation_of(evidence.tally);
  if (width == 0 || (evidence.has_table() && evidence.exact->table.size() == 1)) {
    return {TestKind::kConstant, deviation, bounded_error(0, 0, n)};
  }
  if (evidence.has_table()) {
    const std::vector<Outcome>& table = evidence.exact->table;
    if (std::isfinite(table.back().value - table.front().value)) {
      return {TestKind::kChernoff, deviation_of(table), tilted_error(table, n)};
    }
  }
  if (evidence.has_strata()) {
    const double of_strata = deviation_about(*evidence.exact->mean, evidence.exact->strata);
    if (std::isfinite(of_strata)) {
      return {TestKind::kChernoff, of_strata, tilted_error(evidence.exact->strata, n)};
    }
  }
  // Past this width the sound margin is at least 1.7 times the t test's, and mostly far more.
  const double useful_width = deviation * std::sqrt(static_cast<double>(n)) / 20;
  if (width < kUnbounded && !(evidence.loose_bounds && deviation > 0 && width > useful_width)) {
    return {TestKind::kBounded, deviation, bounded_error(width, deviation, n)};
  }
  // A sample that missed a rare large value has too small a deviation, and one that met it has a
  // mean that only its own deviation explains. So the larger of that and the exact one is taken.
  const double larger = std::max(deviation, exact_deviation(evidence));
  return {TestKind::kStudent, larger, n > 1 ? student_error(larger, n) : nullptr};
}

// The most that this many stray trials could have moved the sample's mean.
double shift_by_strays(const Evidence& evidence, std::uint64_t strays) {
  if (strays == 0) return 0;
  const OutputTally& tally = evidence.tally;
  const Interval exact = evidence.exact_range();
  const double width = std::max(exact.high, tally.highest) - std::min(exact.low, tally.lowest);
  return width * (static_cast<double>(strays) / static_cast<double>(tally.n()));
}

Figure estimate_mean(Figure figure, const Evidence& evidence, Levels levels) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  const OutputTally& tally = evidence.tally;
  const std::optional<double> analytic = figure.best();
  const double mean = std::clamp(tally.moments.mean(), tally.lowest, tally.highest);
  figure.empirical = mean;
  const MeanTest test = choose_mean_test(evidence);
  if (!test.error) return figure;

  const double low = std::min(std::max(evidence.bounds.low, -kLargest), mean);
  const double high = std::max(std::min(evidence.bounds.high, kLargest), mean);
  const Interval wide = test.error->interval(mean, levels.interval);
  figure.interval = {std::max(wide.low, low), std::min(wide.high, high)};
  figure.approximate_interval = test.kind == TestKind::kStudent;
  if (!analytic) return figure;

  const double slack = evidence.mean_slack();
  const double error = mean - *analytic;
  const double standard_error = test.deviation / std::sqrt(static_cast<double>(tally.n()));
  const auto p_value = [&](std::uint64_t strays) {
    const double past_slack = std::abs(error) - slack - shift_by_strays(evidence, strays);
    return test.error->p_value(std::copysign(std::max(0.0, past_slack), error));
  };
  const bool possible = *analytic >= low - slack && *analytic <= high + slack;
  figure.comparison = {
      .test = test.kind,
      .p_value = possible ? allowing_for_strays(evidence.expected_strays(), p_value) : 0,
      .z = if_finite(error / standard_error),
      .resolution = if_finite(test.error->resolution(levels.test) + slack)};
  return figure;
}

}  // namespace

Reading Evidence::best(std::optional<double> share_of, double level) const {
  if (never_occurs()) return {.cut_off = cut_off};
  Figure figure;
  if (share_of && has_table()) figure.exact = exact->probability(*share_of);
  if (!share_of) figure = analytic();
  if (!figure.best()) {
    const std::uint64_t count = share_of ? tally.histogram.count(*share_of) : 0;
    // A wide bin that is not empty may hold other values too.
    if (count > 0 && tally.histogram.width() > 0) return {.cut_off = cut_off};
    figure = share_of ? estimate_share({}, count, tally.n(), {.interval = level})
                      : estimate_output({}, *this, {.interval = level});
    if (!figure.interval) return {.cut_off = cut_off};
  }
  const double value = figure.best().value_or(0);
  return {
      .basis = figure.basis(),
      .value = value,
      .interval = figure.interval.value_or(Interval{value, value}),
      .slack = analytic_slack(share_of ? value : magnitude()) + cut_off_slack(is_chance(share_of)),
      .approximate = figure.approximate_interval,
      .cut_off = cut_off};
}

Figure estimate_share(Figure figure, std::uint64_t count, std::uint64_t n, Levels levels,
                      double expected_strays) {
  if (n == 0) return figure;
  const double share = static_cast<double>(count) / static_cast<double>(n);
  if (const std::optional<double> chance = figure.best()) {
    const double standard_error = std::sqrt(*chance * (1 - *chance) / static_cast<double>(n));
    figure.comparison = {.test = TestKind::kBinomial,
                         .p_value = share_p_value(count, n, *chance, expected_strays),
                         .z = if_finite((share - *chance) / standard_error),
                         .resolution = binomial_resolution(n, *chance, levels.test)};
  }
  figure.empirical = share;
  figure.interval = binomial_interval(count, n, levels.interval);
  return figure;
}

Figure estimate_output(Figure figure, const Evidence& evidence, Levels levels) {
  const OutputTally& tally = evidence.tally;
  return tally.n() > 0 && evidence.output.kind == OutputKind::kMean
             ? estimate_mean(figure, evidence, levels)
             : estimate_share(figure, tally.histogram.count(1), tally.n(), levels,
                              evidence.expected_strays());
}

double share_p_value(std::uint64_t count, std::uint64_t n, double chance, double expected_strays) {
  if (chance < -analytic_slack(0) || chance > 1 + analytic_slack(1)) return 0;
  // Next to 1, the rounding of a long sum can be most of the chance of a miss.
  const double rounding = chance > 0 && chance < 1 ? 1e-13 * chance : 0;
  const auto trials = static_cast<double>(n);
  return allowing_for_strays(expected_strays, [&](std::uint64_t strays) {
    const std::uint64_t hits = count_without_strays(count, std::min(chance, 1.0) * trials, strays);
    const double rate = static_cast<double>(hits) / trials;
    return binomial_p_value(hits, n, std::clamp(rate, chance - rounding, chance + rounding));
  });
}

}  // namespace truehit
