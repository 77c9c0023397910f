#include "engine/stats/poisson_binomial.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "engine/stats/binomial.h"
#include "engine/stats/special.h"

namespace truehit {
namespace {

constexpr double kMaxExactVariance = 10'000;

// Chances below this are dropped. Together they come to far less than kLeastPValue.
constexpr double kNegligibleChance = 1e-45;

struct CountMoments {
  double trials = 0;
  double mean = 0;
  double variance = 0;
};

CountMoments moments_of(std::span<const EqualTrials> parts) {
  CountMoments sum;
  for (const EqualTrials& part : parts) {
    const auto trials = static_cast<double>(part.trials);
    sum.trials += trials;
    sum.mean += trials * part.chance;
    sum.variance += trials * part.chance * (1 - part.chance);
  }
  return sum;
}

// The chances of the counts from `first` up.
struct CountWindow {
  std::uint64_t first = 0;
  std::vector<double> chances;
};

// Works outwards from the mode by the ratio of neighbouring chances, which needs no factorials.
CountWindow binomial_window(EqualTrials part) {
  const auto trials = static_cast<double>(part.trials);
  const double odds = part.chance / (1 - part.chance);
  const double mode = std::min(std::floor((trials + 1) * part.chance), trials);
  CountWindow window{static_cast<std::uint64_t>(mode), {1}};
  std::vector<double>& chances = window.chances;
  for (; window.first > 0 && chances.back() > kNegligibleChance; --window.first) {
    const auto count = static_cast<double>(window.first);
    chances.push_back(chances.back() * count / (trials - count + 1) / odds);
  }
  std::ranges::reverse(chances);
  for (auto hits = static_cast<std::uint64_t>(mode);
       hits < part.trials && chances.back() > kNegligibleChance; ++hits) {
    const auto count = static_cast<double>(hits);
    chances.push_back(chances.back() * (trials - count) / (count + 1) * odds);
  }
  const double total = std::accumulate(chances.begin(), chances.end(), 0.0);
  for (double& chance : chances) chance /= total;
  return window;
}

// Convolves by divide and conquer. A window's width grows as the root of its variance, so every
// level of the recursion costs about the same.
CountWindow window_of_sum(std::span<const EqualTrials> parts) {
  if (parts.size() == 1) return binomial_window(parts.front());
  const CountWindow a = window_of_sum(parts.first(parts.size() / 2));
  const CountWindow b = window_of_sum(parts.subspan(parts.size() / 2));
  std::vector<double> sum(a.chances.size() + b.chances.size() - 1);
  for (std::size_t i = 0; i < a.chances.size(); ++i) {
    for (std::size_t j = 0; j < b.chances.size(); ++j) sum[i + j] += a.chances[i] * b.chances[j];
  }
  const auto matters = [](double chance) { return chance > kNegligibleChance; };
  while (!matters(sum.back())) sum.pop_back();
  const auto start = std::ranges::find_if(sum, matters);
  return {a.first + b.first + static_cast<std::uint64_t>(start - sum.begin()), {start, sum.end()}};
}

double exact_smaller_tail(std::uint64_t hits, std::span<const EqualTrials> parts) {
  const CountWindow window = window_of_sum(parts);
  double at_most = 0;
  double at_least = 0;
  for (std::size_t i = 0; i < window.chances.size(); ++i) {
    if (window.first + i <= hits) at_most += window.chances[i];
    if (window.first + i >= hits) at_least += window.chances[i];
  }
  return std::min(at_most, at_least);
}

// The formula of Lugannani and Rice, with Daniels's second correction for whole numbers: every
// trial's odds are multiplied by e^tilt, so that the mean lies half a hit inside the tail's edge.
double saddlepoint_smaller_tail(double hits, std::span<const EqualTrials> parts,
                                const CountMoments& plain) {
  const double side = hits > plain.mean ? 1 : -1;
  const double edge = hits - side / 2;
  const double z = side * (edge - plain.mean) / std::sqrt(plain.variance);
  if (z < 0.05) return stats::normal_tail(z);  // at the mean the formula is 0 / 0

  std::vector<EqualTrials> tilted(parts.begin(), parts.end());
  const auto excess = [&](double tilt) {
    const double factor = std::exp(side * tilt);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const double chance = parts[i].chance;
      tilted[i].chance = chance * factor / (1 - chance + chance * factor);
    }
    return side * (moments_of(tilted).mean - edge);
  };
  // At these variances, a tilt of 1 is already far past kLeastPValue.
  const double tilt = stats::find_crossing(excess, {0, 1}, 40).high;
  excess(tilt);
  double divergence = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto trials = static_cast<double>(parts[i].trials);
    divergence += count_deviance(trials * tilted[i].chance, trials * parts[i].chance) +
                  count_deviance(trials * (1 - tilted[i].chance), trials * (1 - parts[i].chance));
  }
  const double w = std::sqrt(2 * divergence);
  const double u = 2 * std::sinh(tilt / 2) * std::sqrt(moments_of(tilted).variance);
  const double density = std::exp(-divergence) / std::sqrt(2 * std::numbers::pi);
  return stats::normal_tail(w) + density * (1 / u - 1 / w);
}

}  // namespace

double poisson_binomial_p_value(std::uint64_t hits, std::span<const EqualTrials> parts) {
  std::vector<EqualTrials> uncertain;
  std::uint64_t sure_hits = 0;
  std::uint64_t most_hits = 0;
  for (const EqualTrials& part : parts) {
    if (part.chance > 0) most_hits += part.trials;
    if (part.chance == 1) sure_hits += part.trials;
    if (part.chance > 0 && part.chance < 1) uncertain.push_back(part);
  }
  if (hits < sure_hits || hits > most_hits) return 0;
  if (uncertain.empty()) return 1;

  hits -= sure_hits;
  const CountMoments moments = moments_of(uncertain);
  const double tail = moments.variance <= kMaxExactVariance
                          ? exact_smaller_tail(hits, uncertain)
                          : saddlepoint_smaller_tail(static_cast<double>(hits), uncertain, moments);
  return std::clamp(2 * tail, kLeastPValue, 1.0);
}

std::optional<double> poisson_binomial_resolution(std::span<const EqualTrials> parts,
                                                  double level) {
  const auto [trials, mean, variance] = moments_of(parts);
  const double share = std::min(mean / trials, 1.0);
  // Chances near 0 and 1 leave almost no variance, but an error in them would bring its own.
  const double gain = variance > 0 ? std::min(mean * (1 - share) / variance, 2.0) : 1;
  return binomial_resolution(static_cast<std::uint64_t>(std::round(trials * std::max(gain, 1.0))),
                             share, level);
}

}  // namespace truehit
