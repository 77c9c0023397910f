#include "engine/commands/run/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "engine/commands/run/batch.h"
#include "engine/commands/run/checkpoint/migrate.h"
#include "engine/commands/run/cluster/leader.h"
#include "engine/commands/run/cluster/shared_cases.h"
#include "engine/commands/run/cluster/worker.h"
#include "engine/commands/run/ranking.h"
#include "engine/commands/run/result_collector.h"
#include "engine/commands/run/result_file/read.h"
#include "engine/commands/run/run_case.h"
#include "engine/evaluate/scheduler.h"
#include "engine/text/error.h"

namespace truehit {
namespace {

RunOptions options_of(const RunRequest& request) {
  RunOptions options = request.options;
  options.most_trials = request.subject.trials.value_or(options.most_trials);
  return options;
}

std::vector<Scenario> load_cases(const RunRequest& request, const Settings& settings,
                                 const Control& control) {
  std::vector<Scenario> scenarios = load_subject(request.subject, settings, control);
  if (request.case_name) scenarios = cases_named(scenarios, *request.case_name);
  return scenarios;
}

// Keeps a run's results for a comparison, and passes them on.
struct StoringSink final : ResultSink {
  explicit StoringSink(ResultSink& next_sink) : next(next_sink) {}

  void begin(const RunFacts& facts) override {
    results.facts = facts;
    next.begin(facts);
  }
  void add(const CaseResult& result) override {
    results.add(result);
    next.add(result);
  }
  void end(const RunSummary& summary) override {
    results.summary = summary;
    next.end(summary);
  }

  ResultSink& next;
  ResultStore results;
};

// Without the number of all `trials`, the cases to come are taken to be like those started.
std::optional<double> fraction_done(const RunCounts& counts, std::optional<double> trials,
                                    std::uint64_t cases) {
  const double started = std::max(1.0, static_cast<double>(counts.cases_started));
  const double all =
      trials ? *trials - static_cast<double>(counts.trials_waived)
             : static_cast<double>(counts.trials_planned) / started * static_cast<double>(cases);
  return all > 0 ? std::optional(static_cast<double>(counts.trials_done) / all) : std::nullopt;
}

}  // namespace

RunResult run(const RunRequest& request, const Settings& settings, const Control& control,
              ResultSink& sink) {
  const DiffOptions comparing{settings.alpha, request.tolerance};
  comparing.check();
  if (request.tolerance > 0 && !request.baseline) {
    throw InputError(setting("tolerance") + " needs a " + setting("baseline") +
                     " to compare with.");
  }
  if (request.case_name && request.baseline) {
    throw InputError(setting("baseline") + " compares whole runs, so with " + setting("case") +
                         " every other case would count as removed.",
                     "Leave out one of the two.");
  }
  std::vector<Scenario> scenarios = load_cases(request, settings, control);
  declare_given_formulas(request.options.formulas, scenarios);
  if (!request.baseline) return {run(scenarios, options_of(request), settings, control, sink)};

  ResultStore baseline = read_result_store(*request.baseline, control.loader(settings));
  StoringSink storing(sink);
  RunResult result{run(scenarios, options_of(request), settings, control, storing)};
  if (result.summary.interrupted) return result;
  result.comparison = compare_results(std::move(baseline), std::move(storing.results), comparing);
  return result;
}

void serve(const RunRequest& request, const Settings& settings, const Control& control,
           Worker& worker) {
  worker.serve(load_cases(request, settings, control), options_of(request), settings);
}

RunSummary run(std::span<const Scenario> scenarios, const RunOptions& options,
               const Settings& settings, const Control& control, ResultSink& sink) {
  settings.check();
  if (!std::isfinite(options.precision) || options.precision < 0) {
    throw InputError(setting("precision") +
                     fmt::format(" is {}, but must be above 0; try 0.0001.", options.precision));
  }
  const auto start = std::chrono::steady_clock::now();
  const std::atomic<bool>& stop = control.stop_flag();
  const Batch batch(scenarios, options);
  RunFacts facts{.version = TRUEHIT_VERSION,
                 .sampler_kind = options.sampler_kind,
                 .threads = settings.thread_count(),
                 .alpha = settings.alpha,
                 .confidence = settings.confidence,
                 .cases = batch.size(),
                 .sorted_by = batch.sort_name(),
                 .lowest_first = batch.sorts_lowest_first(),
                 .with_distributions = options.distribution};
  for (const Scenario& scenario : scenarios) facts.scenarios.push_back(describe_scenario(scenario));

  Fingerprint fingerprint;
  if (options.leader != nullptr) {
    const cluster::Terms terms = cluster::terms_of(batch, options, settings);
    fingerprint = terms.trials;
    facts.threads = options.leader->gather(terms, facts.threads);
  } else if (options.checkpoint) {
    fingerprint = fingerprint_of(batch, options, settings);
  }

  ProgressReporter reporter(control);
  RunSummary summary;  // while cases run, changed only with the reporter paused
  RunCounts counts;
  std::optional<double> all_trials;
  const auto offer_progress = [&] {
    reporter.offer([&] {
      return Progress{"case", summary.cases, facts.cases,
                      fraction_done(counts, all_trials, facts.cases)};
    });
  };
  const auto take = [&](const CaseResult& result) {
    {
      const auto paused = reporter.pause();
      if (options.sort) {
        summary.ranking.push_back({summary.cases, result.scenario, result.id, result.standing});
      }
      summary.add(result);
      sink.add(result);
    }
    offer_progress();
  };

  with_threads(facts.threads, [&] {
    const Batch::Workload workload = batch.check(options.exact, stop, offer_progress);
    facts.tests = workload.tests;
    if (options.precision == 0) all_trials = workload.trials;
    const GivenValues given_values(options.formulas, batch, control);
    std::unique_ptr<Checkpoint> checkpoint;
    if (options.checkpoint) {
      checkpoint = checkpoint::open_for_run(batch, fingerprint, options, control.loader(settings));
    }
    sink.begin(facts);

    // Bonferroni's split holds however the tests depend on each other.
    const double level = settings.alpha / std::max(1.0, static_cast<double>(facts.tests));
    Evaluator evaluator(settings, control);
    MainTrialSource trials(checkpoint.get(), options.leader, stop);
    const CaseContext context{.options = options,
                              .levels = {level, 1 - settings.confidence},
                              .trial_seconds = settings.trial_seconds,
                              .ranking_level = batch.share_of(settings.alpha),
                              .stop = stop,
                              .evaluator = evaluator,
                              .trials = options.trials != nullptr ? *options.trials : trials,
                              .counts = counts,
                              .offer_progress = offer_progress,
                              .given_values = &given_values};
    if (options.leader != nullptr) {
      share_cases(*options.leader, batch, context, trials, take);
    } else {
      const auto make = [&](std::size_t index) { return run_case(batch[index], context); };
      stream_in_order<CaseResult>(batch.size(), stop, make, take);
    }
    if (checkpoint) checkpoint->sync();
  });
  summary.interrupted = summary.cases < facts.cases;
  summary.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  summary.resumed_trials = static_cast<double>(counts.trials_resumed);
  put_in_order(summary.ranking, facts.lowest_first);
  sink.end(summary);
  return summary;
}

Results run(std::span<const Scenario> scenarios, const RunOptions& options,
            const Settings& settings, const Control& control) {
  ResultCollector collector;
  run(scenarios, options, settings, control, collector);
  return std::move(collector.results);
}

}  // namespace truehit
