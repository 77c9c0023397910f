#include "engine/commands/run/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "engine/commands/run/batch.h"
#include "engine/commands/run/checkpoint/migrate.h"
#include "engine/commands/run/cluster/leader.h"
#include "engine/commands/run/result_file/read.h"
#include "engine/commands/run/run_case.h"
#include "engine/commands/run/run_fingerprint.h"
#include "engine/commands/run/scenario_facts.h"
#include "engine/evaluate/scheduler.h"
#include "engine/text/error.h"

namespace truehit {
namespace {

RunOptions options_of(const RunRequest& request) {
  RunOptions options = request.options;
  options.most_trials = request.subject.trials.value_or(options.most_trials);
  return options;
}

// Counts a run's trials and cases from any thread, and passes its results and progress to the
// caller one call at a time.
class RunMonitor {
 public:
  RunMonitor(ResultSink& sink, const Control& control, std::uint64_t cases)
      : sink_(sink), reporter_(control), cases_(cases) {}

  void checked() { offer_progress(); }

  // Without a number of trials, the cases to come are taken to be like those started.
  void begin(const RunFacts& facts, std::optional<double> trials) {
    known_trials_ = trials;
    sink_.begin(facts);
  }

  void started() { ++cases_started_; }
  void planned(std::uint64_t trials) { trials_planned_ += trials; }
  void resumed(std::uint64_t trials) { trials_resumed_ += trials; }

  void rolled(std::uint64_t trials) {
    trials_done_ += trials;
    offer_progress();
  }

  void add(const CaseResult& result) {
    {
      const auto paused = reporter_.pause();
      summary_.add(result);
      sink_.add(result);
    }
    offer_progress();
  }

  RunSummary end() {
    summary_.interrupted = summary_.cases < cases_;
    summary_.seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    summary_.resumed_trials = static_cast<double>(trials_resumed_);
    sink_.end(summary_);
    return summary_;
  }

 private:
  using Clock = std::chrono::steady_clock;

  void offer_progress() {
    reporter_.offer([&] {
      const double started = std::max(1.0, static_cast<double>(cases_started_));
      const double trials = known_trials_.value_or(static_cast<double>(trials_planned_) / started *
                                                   static_cast<double>(cases_));
      Progress progress{"case", summary_.cases, cases_};
      if (trials > 0) progress.fraction = static_cast<double>(trials_done_) / trials;
      return progress;
    });
  }

  ResultSink& sink_;
  ProgressReporter reporter_;
  std::uint64_t cases_;
  Clock::time_point start_ = Clock::now();
  std::atomic<std::uint64_t> trials_done_ = 0;
  std::atomic<std::uint64_t> cases_started_ = 0;
  std::atomic<std::uint64_t> trials_planned_ = 0;
  std::atomic<std::uint64_t> trials_resumed_ = 0;
  std::optional<double> known_trials_;

  RunSummary summary_;  // changed only while the reporter is paused
};

// Keeps a run's results, and passes them on if there is a next sink.
struct Collector final : ResultSink {
  void begin(const RunFacts& facts) override {
    results.facts = facts;
    if (next != nullptr) next->begin(facts);
  }
  void add(const CaseResult& result) override {
    results.cases.push_back(result);
    if (next != nullptr) next->add(result);
  }
  void end(const RunSummary& summary) override {
    results.summary = summary;
    if (next != nullptr) next->end(summary);
  }

  ResultSink* next = nullptr;
  Results results;
};

// Every trial that the case was to roll counts as done at its end, even after an error.
std::optional<CaseResult> run_with_progress(const Batch& batch, std::size_t index,
                                            CaseContext context, RunMonitor& monitor) {
  const Batch::Entry entry = batch[index];
  std::uint64_t planned = 0;
  std::atomic<std::uint64_t> done = 0;
  context.planned = [&](std::uint64_t trials) {
    planned += trials;
    monitor.planned(trials);
  };
  context.rolled = [&](std::uint64_t trials) {
    done += trials;
    monitor.rolled(trials);
  };
  context.resumed = [&](std::uint64_t trials, bool in_sample) {
    if (in_sample) monitor.resumed(trials);
    context.rolled(trials);
  };
  monitor.started();
  std::optional<CaseResult> result = run_case(index, entry.rule, entry.source, context);
  if (!result) return result;
  result->scenario = entry.scenario;
  monitor.rolled((context.options.precision > 0 ? planned : entry.source.trials) - done);
  return result;
}

}  // namespace

int RunResult::exit_status() const {
  return std::max(summary.exit_status(), comparison && !comparison->passed() ? 1 : 0);
}

RunResult run(const RunRequest& request, const Settings& settings, const Control& control,
              ResultSink& sink) {
  const DiffOptions comparing{settings.alpha, request.tolerance};
  comparing.check();
  if (request.tolerance > 0 && !request.baseline) {
    throw InputError(setting("tolerance") + " needs a " + setting("baseline") +
                     " to compare with.");
  }
  const std::vector<Scenario> scenarios = load_subject(request.subject, settings, control);
  if (!request.baseline) return {run(scenarios, options_of(request), settings, control, sink)};

  Results baseline = read_results(*request.baseline, control.loader(settings));
  Collector collector;
  collector.next = &sink;
  RunResult result{run(scenarios, options_of(request), settings, control, collector)};
  if (result.summary.interrupted) return result;
  result.comparison = compare_results(std::move(baseline), std::move(collector.results), comparing);
  return result;
}

void serve(const RunRequest& request, const Settings& settings, const Control& control,
           Worker& worker) {
  serve(load_subject(request.subject, settings, control), options_of(request), settings, worker);
}

RunSummary run(std::span<const Scenario> scenarios, const RunOptions& options,
               const Settings& settings, const Control& control, ResultSink& sink) {
  settings.check();
  if (!std::isfinite(options.precision) || options.precision < 0) {
    throw InputError(setting("precision") +
                     fmt::format(" is {}, but must be above 0; try 0.0001.", options.precision));
  }
  const std::atomic<bool>& stop = control.stop_flag();
  const Batch batch(scenarios, options);
  RunMonitor monitor(sink, control, batch.size());

  RunFacts facts{.version = TRUEHIT_VERSION,
                 .sampler_kind = options.sampler_kind,
                 .threads = settings.thread_count(),
                 .alpha = settings.alpha,
                 .confidence = settings.confidence,
                 .cases = batch.size()};
  for (const Scenario& scenario : scenarios) facts.scenarios.push_back(describe_scenario(scenario));

  Fingerprint fingerprint;
  if (options.checkpoint || options.leader != nullptr) {
    fingerprint = fingerprint_of(batch, options, settings);
  }
  if (options.leader != nullptr) facts.threads = options.leader->gather(fingerprint, facts.threads);

  with_threads(facts.threads, [&] {
    const auto workload = batch.check(options.exact, stop, [&] { monitor.checked(); });
    facts.tests = workload.tests;
    std::unique_ptr<Checkpoint> checkpoint;
    if (options.checkpoint) {
      checkpoint = checkpoint::open_for_run(batch, fingerprint, options, control.loader(settings));
    }
    monitor.begin(facts, options.precision > 0 ? std::nullopt : std::optional(workload.trials));

    // Bonferroni's split holds however the tests depend on each other.
    const double level = settings.alpha / std::max(1.0, static_cast<double>(facts.tests));
    Evaluator evaluator(settings, control);
    const CaseContext context{.options = options,
                              .levels = {level, 1 - settings.confidence},
                              .stop = stop,
                              .evaluator = evaluator,
                              .checkpoint = checkpoint.get()};
    const auto make = [&](std::size_t index) {
      return run_with_progress(batch, index, context, monitor);
    };
    stream_in_order<CaseResult>(batch.size(), stop, make,
                                [&](const CaseResult& result) { monitor.add(result); });
    if (checkpoint) checkpoint->sync();
  });
  return monitor.end();
}

Results run(std::span<const Scenario> scenarios, const RunOptions& options,
            const Settings& settings, const Control& control) {
  Collector collector;
  run(scenarios, options, settings, control, collector);
  return std::move(collector.results);
}

}  // namespace truehit
