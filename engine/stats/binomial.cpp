#include "engine/stats/binomial.h"

#include <algorithm>
#include <cmath>

#include "engine/stats/special.h"

namespace truehit {
namespace {

// A count with its trials. Doubles hold both exactly, since a case has at most 1e15 trials.
struct Count {
  double hits;
  double trials;

  Count(std::uint64_t hit_count, std::uint64_t trial_count)
      : hits(static_cast<double>(hit_count)), trials(static_cast<double>(trial_count)) {}

  double misses() const { return trials - hits; }

  // The incomplete beta function loses a digit for each digit of the smaller count: at 3e14 hits
  // Boost 1.74 takes 5 ms to give 0.4875 for 0.5.
  bool is_huge() const { return std::min(hits, misses()) > 1e8; }
};

// The signed root of the likelihood ratio statistic. Zubkov and Serov show that its normal tail
// lies between the chances of more than `hits` and of `hits` or more.
double signed_root(double hits, double trials, double chance) {
  const double deviance =
      count_deviance(hits, trials * chance) + count_deviance(trials - hits, trials * (1 - chance));
  return std::copysign(std::sqrt(2 * deviance), hits - trials * chance);
}

// Brackets the chance at which a huge count has the signed root `z`.
Interval chance_at_root(double hits, double trials, double z) {
  const double rate = hits / trials;
  const double radius = 2 * (std::abs(z) + 1) * std::sqrt(rate * (1 - rate) / trials);
  return stats::find_crossing([=](double chance) { return z - signed_root(hits, trials, chance); },
                              {rate - radius, rate + radius}, 50);
}

// The chance under which this count or more has the probability `tail`.
double lowest_chance(Count count, double tail) {
  if (count.hits == 0) return 0;
  if (!count.is_huge()) return stats::beta_lower_quantile(tail, count.hits, count.misses() + 1);
  return chance_at_root(count.hits - 1, count.trials, stats::normal_quantile(tail)).low;
}

// The chance under which this count or fewer has the probability `tail`.
double highest_chance(Count count, double tail) {
  if (count.misses() == 0) return 1;
  if (!count.is_huge()) return stats::beta_quantile(tail, count.hits + 1, count.misses());
  return chance_at_root(count.hits + 1, count.trials, -stats::normal_quantile(tail)).high;
}

// The lowest count whose upper tail is at most `tail`; trials + 1 if there is none.
std::uint64_t critical_count(std::uint64_t trials, double chance, double tail) {
  // The Cornish-Fisher expansion is within a few counts.
  const double mean = static_cast<double>(trials) * chance;
  const double z = stats::normal_quantile(tail);
  const double guess =
      mean + z * std::sqrt(mean * (1 - chance)) + (1 - 2 * chance) * (z * z - 1) / 6 + 0.5;
  auto count = std::min(static_cast<std::uint64_t>(std::max(1.0, std::ceil(guess))), trials);
  while (count <= trials && binomial_at_least(count, trials, chance) > tail) ++count;
  while (binomial_at_least(count - 1, trials, chance) <= tail) --count;
  return count;
}

}  // namespace

double count_deviance(double count, double expected) {
  if (count == 0) return expected;
  const double shortfall = (expected - count) / count;
  if (shortfall > -0.5) return -count * stats::log1p_minus_x(shortfall);
  return count * (std::log(count) - std::log(expected) + shortfall);
}

double binomial_at_least(std::uint64_t hits, std::uint64_t trials, double chance) {
  if (hits == 0 || chance >= 1) return 1;
  if (chance <= 0) return 0;
  const Count count(hits, trials);
  if (!count.is_huge()) return stats::beta_lower_tail(chance, count.hits, count.misses() + 1);
  return stats::normal_tail(signed_root(count.hits - 1, count.trials, chance));
}

double binomial_at_most(std::uint64_t hits, std::uint64_t trials, double chance) {
  if (hits == trials || chance <= 0) return 1;
  if (chance >= 1) return 0;
  const Count count(hits, trials);
  if (!count.is_huge()) return stats::beta_tail(chance, count.hits + 1, count.misses());
  return stats::normal_tail(-signed_root(count.hits + 1, count.trials, chance));
}

double binomial_p_value(std::uint64_t hits, std::uint64_t trials, double chance) {
  // The median is the mean rounded up or down, so the tail that holds the mean is at least a half.
  const bool above = static_cast<double>(hits) > static_cast<double>(trials) * chance;
  const double tail =
      above ? binomial_at_least(hits, trials, chance) : binomial_at_most(hits, trials, chance);
  return std::min(1.0, 2 * tail);
}

Interval binomial_interval(std::uint64_t hits, std::uint64_t trials, double level) {
  const Count count(hits, trials);
  return {lowest_chance(count, level / 2), highest_chance(count, level / 2)};
}

std::optional<double> binomial_resolution(std::uint64_t trials, double chance, double level) {
  const double rarer = std::clamp(std::min(chance, 1 - chance), 0.0, 0.5);
  const std::uint64_t count = critical_count(trials, rarer, level / 2);
  if (count > trials) return std::nullopt;
  return lowest_chance({count, trials}, kResolutionPower) - rarer;
}

}  // namespace truehit
