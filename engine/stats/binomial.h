// Exact intervals and tests for a count of hits in independent trials.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/text/interval.h"

namespace truehit {

// The chance of catching an error the size of a test's resolution.
inline constexpr double kResolutionPower = 0.9;

// The chance of `hits` or more, and of `hits` or fewer. Past 1e8 of both hits and misses, the
// result is an upper bound, no larger than the true tail from one count nearer the mean.
double binomial_at_least(std::uint64_t hits, std::uint64_t trials, double chance);
double binomial_at_most(std::uint64_t hits, std::uint64_t trials, double chance);

// Twice the smaller tail. It is 0 for a count that cannot happen.
double binomial_p_value(std::uint64_t hits, std::uint64_t trials, double chance);

// The Clopper-Pearson interval: the chances whose p-value is at least `level`. A level of 0.05
// gives the 95% interval.
Interval binomial_interval(std::uint64_t hits, std::uint64_t trials, double level);

// How far the true chance must lie from `chance`, towards one half, for a p-value of at most
// `level` nine times in ten. Nothing if no count on that side would give one.
std::optional<double> binomial_resolution(std::uint64_t trials, double chance, double level);

// Half of the Poisson deviance: count * log(count / expected) - (count - expected).
double count_deviance(double count, double expected);

}  // namespace truehit
