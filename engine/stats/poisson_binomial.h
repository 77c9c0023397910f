// The test for a count of hits in independent trials whose chances differ.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace truehit {

// Trials that share one chance.
struct EqualTrials {
  std::uint64_t trials = 0;
  double chance = 0;
};

// A positive p-value is never reported as smaller than this.
inline constexpr double kLeastPValue = 1e-30;

// Twice the smaller tail, and 0 for a count that cannot happen. The tail is exact up to a
// variance of 10,000, and beyond that a saddlepoint approximation, right to about four digits.
double poisson_binomial_p_value(std::uint64_t hits, std::span<const EqualTrials> parts);

// binomial_resolution() for the binomial whose share of hits has the same mean and variance.
std::optional<double> poisson_binomial_resolution(std::span<const EqualTrials> parts, double level);

}  // namespace truehit
