#include "engine/commands/fit/fit.h"

#include <limits>

#include "engine/commands/fit/comparison.h"
#include "engine/commands/fit/count_tests.h"
#include "engine/commands/fit/profiles.h"
#include "engine/evaluate/scheduler.h"

namespace truehit {
namespace {

void fit_each(std::span<const Hypothesis> hypotheses, const fit::Observations& seen,
              const FitOptions& options, FitResult& result) {
  std::uint64_t passes = 0;
  const auto before_pass = [&] {
    if (options.progress) options.progress(passes++);
  };
  SolverGate solver({}, threads_at_work());
  std::vector<fit::Predictor> predictors;  // all first, so that a bad cell is found before any work
  predictors.reserve(hypotheses.size());
  for (const Hypothesis& each : hypotheses) {
    predictors.emplace_back(each, seen, solver, options.exact);
  }

  std::vector<fit::Event> events;
  std::optional<fit::Forecast> first;
  for (const fit::Predictor& predictor : predictors) {
    fit::FittedUnknowns fitted = fit::fit_unknowns(predictor, options.confidence, before_pass);
    if (!first) events = fit::events_of(predictor, fitted.point);
    fit::Forecast forecast(predictor, fitted.point, events);
    HypothesisFit found{.name = predictor.hypothesis().name,
                        .unknowns = std::move(fitted.estimates),
                        .log_likelihood = forecast.impossible_attempts > 0
                                              ? -std::numeric_limits<double>::infinity()
                                              : forecast.log_likelihood,
                        .impossible_attempts = forecast.impossible_attempts,
                        .impossible = forecast.impossible,
                        .filled = forecast.filled,
                        .mismatch = predictor.cross_check(fitted.point),
                        .refusal = std::move(fitted.refusal)};
    fit::test_counts(seen, events, forecast, options.alpha, found);
    if (!first) {
      first = std::move(forecast);
      result.fit = std::move(found);
      continue;
    }
    const double spare_unknowns = static_cast<double>(result.fit.unknowns.size()) -
                                  static_cast<double>(found.unknowns.size());
    result.against.push_back(fit::compare(seen, *first, forecast, spare_unknowns, options.alpha));
    result.against.back().rival = std::move(found);
  }
}

}  // namespace

FitResult fit_log(std::span<const Hypothesis> hypotheses, const Log& log,
                  const FitOptions& options) {
  const fit::Observations seen(log, hypotheses);
  const Hypothesis& first = hypotheses.front();
  FitResult result{.version = TRUEHIT_VERSION,
                   .log = log.facts,
                   .outcome = first.rule->outputs[first.output].name,
                   .is_rate = seen.kind == OutputKind::kRate,
                   .alpha = options.alpha,
                   .confidence = options.confidence,
                   .attempts = seen.attempts,
                   .rows_without_outcome = seen.rows_without_outcome};
  with_threads(options.threads == 0 ? default_threads() : std::min(options.threads, max_threads()),
               [&] { fit_each(hypotheses, seen, options, result); });
  return result;
}

}  // namespace truehit
