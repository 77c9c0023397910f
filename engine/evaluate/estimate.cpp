#include "engine/evaluate/estimate.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/evaluate/summary.h"
#include "engine/stats/binomial.h"
#include "engine/stats/mean_error.h"

namespace truehit {
namespace {

std::optional<double> if_finite(double value) {
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

class ShareEstimate final : public Estimate {
 public:
  ShareEstimate(std::uint64_t count, std::uint64_t n) : count_(count), n_(n) {}

  double value() const override { return static_cast<double>(count_) / static_cast<double>(n_); }
  bool approximate() const override { return false; }

  std::optional<Interval> interval(double level) const override {
    return binomial_interval(count_, n_, level);
  }

  std::optional<Comparison> compare(double analytic, double level) const override {
    const double standard_error = std::sqrt(analytic * (1 - analytic) / static_cast<double>(n_));
    return Comparison{.test = TestKind::kBinomial,
                      .p_value = share_p_value(count_, n_, analytic),
                      .z = if_finite((value() - analytic) / standard_error),
                      .resolution = binomial_resolution(n_, analytic, level)};
  }

 private:
  std::uint64_t count_;
  std::uint64_t n_;
};

class MeanEstimate final : public Estimate {
 public:
  explicit MeanEstimate(const Evidence& evidence)
      : mean_(std::clamp(evidence.tally.moments.mean(), evidence.tally.lowest,
                         evidence.tally.highest)),
        slack_(evidence.slack()),
        bounds_{std::min(std::max(evidence.bounds.low, -kLargest), mean_),
                std::max(std::min(evidence.bounds.high, kLargest), mean_)} {
    const std::uint64_t n = evidence.tally.n();
    const double root_n = std::sqrt(static_cast<double>(n));
    const double width = evidence.bounds.high - evidence.bounds.low;
    double deviation = deviation_of(evidence.tally);
    // Past this width the sound margin is at least 1.7 times the t test's, and mostly far more.
    const bool useless_bounds = !(width < kUnbounded) || (evidence.loose_bounds && deviation > 0 &&
                                                          width > deviation * root_n / 20);

    if (width == 0 || (evidence.has_table() && evidence.exact->table.size() == 1)) {
      test_ = TestKind::kConstant;
      error_ = bounded_error(0, 0, n);
    } else if (evidence.has_table() && spans_finitely(evidence.exact->table)) {
      test_ = TestKind::kChernoff;
      error_ = tilted_error(evidence.exact->table, n);
      deviation = deviation_of(evidence.exact->table);
    } else if (!useless_bounds) {
      test_ = TestKind::kBounded;
      error_ = bounded_error(width, deviation, n);
    } else if (n > 1) {
      error_ = student_error(deviation, n);
    }
    standard_error_ = deviation / root_n;
  }

  double value() const override { return mean_; }
  bool approximate() const override { return test_ == TestKind::kStudent; }

  std::optional<Interval> interval(double level) const override {
    if (!error_) return std::nullopt;
    const Interval wide = error_->interval(mean_, level);
    return Interval{std::max(wide.low, bounds_.low), std::min(wide.high, bounds_.high)};
  }

  std::optional<Comparison> compare(double analytic, double level) const override {
    if (!error_) return std::nullopt;
    const double error = mean_ - analytic;
    const double past_slack = std::copysign(std::max(0.0, std::abs(error) - slack_), error);
    const bool possible = analytic >= bounds_.low - slack_ && analytic <= bounds_.high + slack_;
    return Comparison{.test = test_,
                      .p_value = possible ? error_->p_value(past_slack) : 0,
                      .z = if_finite(error / standard_error_),
                      .resolution = if_finite(error_->resolution(level) + slack_)};
  }

 private:
  static constexpr double kLargest = std::numeric_limits<double>::max();

  // Wider bounds than this come from the limits of a double, and say nothing of the output.
  static constexpr double kUnbounded = 1e100;

  static bool spans_finitely(const std::vector<Outcome>& table) {
    return std::isfinite(table.back().value - table.front().value);
  }

  double mean_;
  double slack_;
  Interval bounds_;
  double standard_error_ = 0;
  TestKind test_ = TestKind::kStudent;
  std::unique_ptr<MeanError> error_;  // null for one value of an unbounded output
};

}  // namespace

std::unique_ptr<Estimate> estimate_share(std::uint64_t count, std::uint64_t n) {
  if (n == 0) return nullptr;
  return std::make_unique<ShareEstimate>(count, n);
}

std::unique_ptr<Estimate> estimate_output(const Evidence& evidence) {
  const OutputTally& tally = evidence.tally;
  if (tally.n() > 0 && evidence.output.kind == OutputKind::kMean) {
    return std::make_unique<MeanEstimate>(evidence);
  }
  return estimate_share(tally.histogram.count(1), tally.n());
}

double share_p_value(std::uint64_t count, std::uint64_t n, double chance) {
  if (chance < -analytic_slack(0) || chance > 1 + analytic_slack(1)) return 0;
  if (chance <= 0 || chance >= 1) return binomial_p_value(count, n, chance);
  // Next to 1, the rounding of a long sum can be most of the chance of a miss.
  const double rounding = 1e-13 * chance;
  const double rate = static_cast<double>(count) / static_cast<double>(n);
  return binomial_p_value(count, n, std::clamp(rate, chance - rounding, chance + rounding));
}

}  // namespace truehit
