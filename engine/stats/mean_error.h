// How far the mean of a sample may fall from the true mean. A test, an interval and a resolution
// all follow from that.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "engine/methods/tally/outcome.h"
#include "engine/methods/tally/stratum.h"
#include "engine/text/interval.h"

namespace truehit {

class MeanError {
 public:
  enum class Side : std::uint8_t { kBelow, kAbove };

  virtual ~MeanError() = default;

  // Twice the tail on the side of `error`, which is the sample's mean less the supposed one.
  double p_value(double error) const;

  // The means whose p-value is above `level`.
  Interval interval(double sample_mean, double level) const;

  // The least shift of every value, either way, that is rejected at `level` nine times in ten.
  double resolution(double level) const;

 private:
  // An upper bound on the chance that the sample's mean is off by `distance` or more on this side.
  virtual double tail(Side side, double distance) const = 0;

  // A distance that the error exceeds on this side with a probability of at most `chance`.
  virtual double margin(Side side, double chance) const = 0;
};

// For `n` draws from a known distribution. Valid however skewed the distribution is.
std::unique_ptr<MeanError> tilted_error(std::span<const Outcome> outcomes, std::uint64_t n);

// The same for a continuous distribution, which is known by its strata.
std::unique_ptr<MeanError> tilted_error(std::span<const Stratum> strata, std::uint64_t n);

// For `n` values whose sample has this standard deviation, and which are known only to lie in a
// range of this width. Valid whatever their distribution.
std::unique_ptr<MeanError> bounded_error(double width, double deviation, std::uint64_t n);

// Student's t, for two or more values. Approximate unless the values are normal.
std::unique_ptr<MeanError> student_error(double deviation, std::uint64_t n);

}  // namespace truehit
