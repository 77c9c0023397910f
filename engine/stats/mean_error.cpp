#include "engine/stats/mean_error.h"

#include <algorithm>
#include <cmath>

#include "engine/stats/binomial.h"
#include "engine/stats/special.h"

namespace truehit {
namespace {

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
        mean_risk - stats::kBerryEsseen * width_ / (min_deviation * std::sqrt(n_));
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

std::unique_ptr<MeanError> bounded_error(double width, double deviation, std::uint64_t n) {
  return std::make_unique<BoundedError>(width, deviation, n);
}

std::unique_ptr<MeanError> student_error(double deviation, std::uint64_t n) {
  return std::make_unique<StudentError>(deviation, n);
}

}  // namespace truehit
