#include "engine/stats/mean_error.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>
#include <vector>

#include "engine/stats/binomial.h"
#include "engine/stats/special.h"

namespace truehit {
namespace {

// The distribution function of a standardised sum of n values is within this * E|X - mean|^3 /
// (deviation^3 sqrt(n)) of the normal one (Shevtsova 2011).
constexpr double kBerryEsseen = 0.4748;

class BoundedError final : public MeanError {
 public:
  BoundedError(double width, double deviation, std::uint64_t n)
      : width_(width), deviation_(deviation), n_(static_cast<double>(n)) {}

 private:
  double tail(Side side, double distance) const override {
    if (distance > width_) return 0;
    const auto excess = [&](double log_chance) {
      return distance - margin(side, std::exp(log_chance));
    };
    return std::exp(stats::find_crossing(excess, {-700, std::log(0.5)}, 30).high);
  }

  // The least of the margins of Hoeffding, Bernstein and Berry-Esseen. The last two need the true
  // deviation, so a small part of `chance` is spent on bounding it by the sample's (Maurer and
  // Pontil 2009, theorem 10).
  double margin(Side /*side*/, double chance) const override {
    const double deviation_risk = chance / 50;
    const double mean_risk = chance - 2 * deviation_risk;
    const double deviation_margin =
        n_ > 1 ? width_ * std::sqrt(-2 * std::log(deviation_risk) / (n_ - 1)) : width_;
    const double max_standard_error = (deviation_ + deviation_margin) / std::sqrt(n_);
    const double min_deviation = deviation_ - deviation_margin;

    const double log_inverse_risk = -std::log(mean_risk);
    const double hoeffding = width_ * std::sqrt(log_inverse_risk / (2 * n_));
    const double bernstein = max_standard_error * std::sqrt(2 * log_inverse_risk) +
                             width_ * log_inverse_risk / (1.5 * n_);
    const double best = std::min({width_, hoeffding, bernstein});
    if (min_deviation <= 0) return best;

    // The third absolute moment is at most the width times the variance.
    const double normal_chance =
        mean_risk - kBerryEsseen * width_ / (min_deviation * std::sqrt(n_));
    if (normal_chance <= 0) return best;
    return std::min(best, max_standard_error * stats::normal_quantile(normal_chance));
  }

  double width_;
  double deviation_;
  double n_;
};

class StudentError final : public MeanError {
 public:
  StudentError(double deviation, std::uint64_t n)
      : standard_error_(deviation / std::sqrt(static_cast<double>(n))),
        degrees_(static_cast<double>(n - 1)) {}

 private:
  double tail(Side /*side*/, double distance) const override {
    const double t = distance / standard_error_;
    return t < 1e100 ? stats::student_tail(t, degrees_) : 0;
  }

  double margin(Side /*side*/, double chance) const override {
    return standard_error_ * stats::student_quantile(chance, degrees_);
  }

  double standard_error_;
  double degrees_;
};

// An upper bound on exp(u^2 / 2) times the normal tail at u.
double scaled_normal_tail(double u) {
  if (u < 30) return std::exp(u * u / 2) * stats::normal_tail(u);
  return std::numbers::inv_sqrtpi / (std::numbers::sqrt2 * u);
}

// The error of a mean of draws from a known distribution, by exponential tilting.
//
// Reweight each value y by exp(t y), so that the mean moves from 0 to m. Then, for the sum S,
//   P(S >= n m) = exp(-n (t m - log E exp(t y))) * E'[exp(-t (S - n m)) if S >= n m, else 0],
// where E' is under the new weights. Chernoff's bound takes the last factor as 1. It is also within
// twice the Berry-Esseen distance of its value for a normal S, because the function inside rises by
// 1 and falls by 1. That makes the bound nearly exact for a large sample, and it is never too low.
class TiltedError final : public MeanError {
  friend class StratifiedError;

 public:
  TiltedError(std::span<const Outcome> outcomes, std::uint64_t n)
      : points_(outcomes.begin(), outcomes.end()), n_(static_cast<double>(n)) {
    // The second pass removes what rounding left of the mean in the first.
    for (int pass = 0; pass < 2; ++pass) {
      double mean = 0;
      for (const Outcome& point : points_) mean += point.probability * point.value;
      for (Outcome& point : points_) point.value -= mean;
    }
    scale_ = std::max(-points_.front().value, points_.back().value);
    if (scale_ == 0) return;
    for (Outcome& point : points_) {
      point.value /= scale_;
      variance_ += point.probability * point.value * point.value;
    }
  }

 private:
  // The mean reaches `distance` with a chance of at most exp(log_tail).
  struct Bound {
    double distance;
    double log_tail;
  };

  static double sign(Side side) { return side == Side::kAbove ? 1 : -1; }

  // The distance to the furthest value on one side, in units of scale_.
  double extent(Side side) const {
    return side == Side::kAbove ? points_.back().value : -points_.front().value;
  }

  Bound tilt_by(Side side, double tilt) const {
    if (tilt == 0) return {0, 0};
    // The sums leave out terms that add up to 0, since n would magnify their rounding error.
    double excess = 0;
    double first_moment = 0;
    std::vector<double> growths;
    growths.reserve(points_.size());
    for (const Outcome& point : points_) {
      const double y = sign(side) * point.value;
      const double growth = growths.emplace_back(std::expm1(tilt * y));
      excess += point.probability * (growth - tilt * y);
      first_moment += point.probability * growth * y;
    }
    const double mean = first_moment / (1 + excess);

    double variance = 0;
    double third = 0;
    for (std::size_t i = 0; i < points_.size(); ++i) {
      const double gap = std::abs(sign(side) * points_[i].value - mean);
      const double term = points_[i].probability * (1 + growths[i]) * gap * gap;
      variance += term;
      third += term * gap;
    }
    const double sum_deviation = std::sqrt(n_ * variance / (1 + excess));
    const double factor = scaled_normal_tail(tilt * sum_deviation) +
                          2 * kBerryEsseen * third / variance / sum_deviation;
    return {mean, -n_ * (tilt * mean - std::log1p(excess)) + std::log(std::fmin(1.0, factor))};
  }

  // Calls `increasing` with tilts that close in on where it crosses 0. Any tilt gives a true bound,
  // so stopping short of overflow, or of the exact crossing, costs only a little power.
  void try_tilts(Side side, double guess, int bits,
                 const std::function<double(double)>& increasing) const {
    const double most = 400 / std::max(extent(side), 1e-300);
    Interval range{0, std::fmin(1.25 * guess, most)};
    while (range.high < most && increasing(range.high) < 0) {
      range = {range.high, std::min(8 * range.high, most)};
    }
    stats::find_crossing(increasing, range, bits);
  }

  double tail(Side side, double distance) const override {
    const double target = distance / scale_;
    if (target > extent(side)) return 0;
    double log_tail = 0;
    const double guess = std::max(target / variance_, std::numeric_limits<double>::min());
    try_tilts(side, guess, 20, [&](double tilt) {
      const Bound bound = tilt_by(side, tilt);
      if (bound.distance <= target) log_tail = std::min(log_tail, bound.log_tail);
      return bound.distance - target;
    });
    return std::exp(log_tail);
  }

  double margin(Side side, double chance) const override {
    double distance = extent(side);
    if (distance <= 0) return 0;
    const double log_chance = std::log(chance);
    try_tilts(side, std::sqrt(-2 * log_chance / (n_ * variance_)), 14, [&](double tilt) {
      const Bound bound = tilt_by(side, tilt);
      if (bound.log_tail <= log_chance) distance = std::min(distance, bound.distance);
      // The square root of the log tail is nearly linear in the tilt, so the root is found quickly.
      return std::sqrt(std::max(0.0, -bound.log_tail)) - std::sqrt(-log_chance);
    });
    return scale_ * distance;
  }

  std::vector<Outcome> points_;  // centred, and scaled to lie within -1..1
  double n_;
  double scale_ = 0;
  double variance_ = 0;
};

// The error of a mean of draws from a continuous distribution.
//
// Of all distributions with a given mean, variance and highest value, the one on two points, with
// one of them at the top, has the largest E exp(t y) for every t > 0 (Bennett's lemma). With each
// stratum replaced by its two points, Chernoff's bound for the resulting table therefore holds for
// the distribution itself. The table has the true mean and variance, so little power is lost. The
// lower tail has a table of its own, with points at the bottoms.
class StratifiedError final : public MeanError {
 public:
  StratifiedError(std::span<const Stratum> strata, std::uint64_t n)
      : below_(worst_table(strata, Side::kBelow), n),
        above_(worst_table(strata, Side::kAbove), n) {}

 private:
  static std::vector<Outcome> worst_table(std::span<const Stratum> strata, Side side) {
    std::vector<Outcome> table;
    for (const Stratum& part : strata) {
      const double end = side == Side::kAbove ? part.range.high : part.range.low;
      const double ratio = part.deviation / (end - part.mean);
      if (ratio == 0 || !std::isfinite(ratio * ratio)) {
        table.push_back({part.mean, part.chance});
        continue;
      }
      const double inner = part.mean - part.deviation * ratio;
      const double inner_chance = part.chance / (1 + ratio * ratio);
      table.push_back({std::clamp(inner, part.range.low, part.range.high), inner_chance});
      table.push_back({end, inner_chance * ratio * ratio});
    }
    std::ranges::stable_sort(table, {}, &Outcome::value);
    return table;
  }

  const TiltedError& on(Side side) const { return side == Side::kAbove ? above_ : below_; }
  double tail(Side side, double distance) const override { return on(side).tail(side, distance); }
  double margin(Side side, double chance) const override { return on(side).margin(side, chance); }

  TiltedError below_;
  TiltedError above_;
};

}  // namespace

double MeanError::p_value(double error) const {
  if (error == 0) return 1;
  return std::min(1.0, 2 * tail(error > 0 ? Side::kAbove : Side::kBelow, std::abs(error)));
}

Interval MeanError::interval(double sample_mean, double level) const {
  return {sample_mean - margin(Side::kAbove, level / 2),
          sample_mean + margin(Side::kBelow, level / 2)};
}

double MeanError::resolution(double level) const {
  const double miss = 1 - kResolutionPower;
  return std::max(margin(Side::kAbove, level / 2) + margin(Side::kBelow, miss),
                  margin(Side::kBelow, level / 2) + margin(Side::kAbove, miss));
}

std::unique_ptr<MeanError> tilted_error(std::span<const Outcome> outcomes, std::uint64_t n) {
  return std::make_unique<TiltedError>(outcomes, n);
}

std::unique_ptr<MeanError> tilted_error(std::span<const Stratum> strata, std::uint64_t n) {
  return std::make_unique<StratifiedError>(strata, n);
}

std::unique_ptr<MeanError> bounded_error(double width, double deviation, std::uint64_t n) {
  return std::make_unique<BoundedError>(width, deviation, n);
}

std::unique_ptr<MeanError> student_error(double deviation, std::uint64_t n) {
  return std::make_unique<StudentError>(deviation, n);
}

}  // namespace truehit
