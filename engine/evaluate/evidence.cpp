#include "engine/evaluate/evidence.h"

#include <cmath>
#include <memory>

#include "engine/evaluate/estimate.h"
#include "engine/evaluate/summary.h"

namespace truehit {
namespace {

std::unique_ptr<Estimate> estimate_share_of(double value, const OutputTally& tally) {
  const std::uint64_t count = tally.histogram.count(value);
  if (tally.histogram.width() > 0 && count > 0) return nullptr;  // other values share its bin
  return estimate_share(count, tally.n());
}

}  // namespace

double Evidence::slack() const {
  if (has_table()) return analytic_slack(mean_magnitude(exact->table));
  if (exact != nullptr && exact->mean) {
    // For a continuous output the root mean square stands in for the mean magnitude.
    return analytic_slack(std::hypot(*exact->mean, std::sqrt(exact->variance.value_or(0))));
  }
  const double sampled = output.kind == OutputKind::kMean ? mean_magnitude(shares_of(tally)) : 0;
  return analytic_slack(std::fmax(sampled, std::abs(formula.value_or(0))));
}

Reading Evidence::best(std::optional<double> share_of, double level) const {
  Reading reading{.cut_off = cut_off};
  if (never_occurs()) return reading;

  Figure figure;
  if (share_of && has_table()) figure.exact = exact->probability(*share_of);
  if (!share_of && exact != nullptr) figure.exact = exact->mean;
  if (!share_of) figure.formula = formula;
  if (!figure.best()) {
    const auto estimate = share_of ? estimate_share_of(*share_of, tally) : estimate_output(*this);
    if (estimate) figure.interval = estimate->interval(level);
    if (!figure.interval) return reading;
    figure.empirical = estimate->value();
    reading.approximate = estimate->approximate();
  }
  reading.basis = figure.basis();
  reading.value = figure.best().value_or(0);
  reading.interval = figure.interval.value_or(Interval{reading.value, reading.value});
  reading.slack = share_of ? analytic_slack(reading.value) : slack();
  return reading;
}

}  // namespace truehit
