#include "engine/commands/fit/comparison.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/stats/binomial.h"
#include "engine/stats/special.h"

namespace truehit::fitting {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

// The attempts, in this log's mix of situations, after which the true formula leads by `lead` nine
// times in ten. An attempt adds a log-likelihood ratio, whose mean is the Kullback-Leibler
// divergence. An attempt that the other formula calls impossible decides the matter at once.
double attempts_to_lead(const Observations& seen, const Forecast& truth, const Forecast& other,
                        double lead) {
  double mean = 0;
  double variance = 0;
  double decisive = 0;
  for (std::size_t situation = 0; situation < seen.situations(); ++situation) {
    const double weight =
        static_cast<double>(seen.attempts_in(situation)) / static_cast<double>(seen.attempts);
    double divergence = 0;
    double square = 0;
    for (std::size_t event = 0; event < truth.chances.size(); ++event) {
      const double p = truth.chances[event][situation];
      const double q = other.chances[event][situation];
      if (q == 0) decisive += weight * p;
      if (p == 0 || q == 0 || std::abs(p - q) < 1e-12 * p) continue;
      divergence += p * std::log(p / q);
      square += p * std::pow(std::log(p / q), 2);
    }
    mean += weight * divergence;
    variance += weight * std::max(square - divergence * divergence, 0.0);
  }
  // n * mean - z * sqrt(n * variance) = lead is a quadratic in sqrt(n).
  const double margin = stats::normal_quantile(1 - kResolutionPower) * std::sqrt(variance);
  const double root = (margin + std::sqrt(margin * margin + 4 * mean * lead)) / (2 * mean);
  return std::min(mean > 0 ? root * root : kNever,
                  decisive > 0 ? -std::log(1 - kResolutionPower) / decisive : kNever);
}

}  // namespace

// Under either formula, the other's likelihood ratio has a mean of at most 1, so by Markov's
// inequality it reaches 1 / alpha with a chance of at most alpha, however short the log.
RivalFit compare(const Observations& seen, const Forecast& first, const Forecast& rival,
                 double extra_unknowns, double alpha) {
  const double lead = -std::log(alpha);
  RivalFit made{.advantage = first.log_likelihood - rival.log_likelihood - extra_unknowns};
  if (first.impossible_attempts != rival.impossible_attempts) {
    made.advantage = first.impossible_attempts < rival.impossible_attempts ? kNever : -kNever;
  }
  made.separable = std::abs(made.advantage) >= lead;
  const double needed = std::max(attempts_to_lead(seen, first, rival, lead),
                                 attempts_to_lead(seen, rival, first, lead));
  if (std::isfinite(needed)) made.attempts_needed = std::ceil(needed);
  return made;
}

}  // namespace truehit::fitting
