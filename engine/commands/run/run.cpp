#include "engine/commands/run/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <mutex>
#include <set>

#include "engine/commands/run/batch.h"
#include "engine/commands/run/checkpoint/checkpoint.h"
#include "engine/commands/run/cluster/leader.h"
#include "engine/commands/run/run_case.h"
#include "engine/commands/run/run_fingerprint.h"
#include "engine/evaluate/describe.h"
#include "engine/evaluate/scheduler.h"
#include "engine/evaluate/solver_gate.h"
#include "engine/text/error.h"

namespace truehit {
namespace {

std::set<std::size_t> inputs_set_by(const Scenario& scenario) {
  std::set<std::size_t> inputs;
  const auto add = [&](const std::vector<Assignment>& assignments) {
    for (const Assignment& assignment : assignments) inputs.insert(assignment.input);
  };
  add(scenario.assignments);
  add(scenario.overrides);
  for (const CaseEntry& entry : scenario.entries) {
    add(entry.assignments);
    for (const Axis& axis : entry.axes) inputs.insert(axis.input());
  }
  return inputs;
}

ScenarioFacts describe_scenario(const Scenario& scenario) {
  const Rule& rule = *scenario.rule;
  ScenarioFacts facts{scenario.name, scenario.description, rule.name, rule.sources};
  for (const CaseEntry& entry : scenario.entries) {
    GroupFacts& group = facts.groups.emplace_back();
    group.name = entry.name.empty() ? scenario.name : scenario.name + "/" + entry.name;
    group.cases = entry.case_count;
    for (const Axis& axis : entry.axes) {
      group.axes.push_back({rule.inputs[axis.input()].name, axis.size()});
    }
  }
  for (const std::size_t input : inputs_set_by(scenario)) {
    facts.inputs.push_back(rule.inputs[input].name);
  }
  return facts;
}

void check_options(const RunOptions& options) {
  if (!(options.alpha >= 1e-15 && options.alpha < 1)) {
    throw InputError(fmt::format("alpha is {}, but must be at least 1e-15 and below 1; try 0.001",
                                 options.alpha));
  }
  if (!(options.confidence > 0 && options.confidence < 1)) {
    throw InputError(fmt::format("the confidence is {}, but must be between 0 and 1; try 0.95",
                                 options.confidence));
  }
  if (!std::isfinite(options.precision) || options.precision < 0) {
    throw InputError(
        fmt::format("the precision is {}, but must be above 0; try 0.0001", options.precision));
  }
  if (options.threads > max_threads()) {
    throw InputError(
        fmt::format("{} threads are more than the limit of {}; try {}, one on each core",
                    options.threads, max_threads(), default_threads()));
  }
}

// Passes results and progress to the caller, from any thread, one call at a time.
class Messenger {
 public:
  Messenger(ResultSink& sink, const RunControl& control, std::uint64_t cases)
      : sink_(sink), control_(control), progress_{.unit = "case", .total = cases} {}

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
      const std::scoped_lock lock(mutex_);
      summary_.add(result);
      sink_.add(result);
    }
    offer_progress();
  }

  RunSummary end() {
    summary_.interrupted = summary_.cases < progress_.total;
    summary_.seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    summary_.resumed_trials = static_cast<double>(trials_resumed_);
    sink_.end(summary_);
    return summary_;
  }

 private:
  using Clock = std::chrono::steady_clock;

  // No thread waits for its turn: another offer is soon to come.
  void offer_progress() {
    if (!control_.progress) return;
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || Clock::now() - last_progress_ < std::chrono::milliseconds(100)) return;
    last_progress_ = Clock::now();
    progress_.done = summary_.cases;
    const double started = std::max(1.0, static_cast<double>(cases_started_));
    const double trials = known_trials_.value_or(static_cast<double>(trials_planned_) / started *
                                                 static_cast<double>(progress_.total));
    if (trials > 0) progress_.fraction = static_cast<double>(trials_done_) / trials;
    control_.progress(progress_);
  }

  ResultSink& sink_;
  const RunControl& control_;
  Clock::time_point start_ = Clock::now();
  std::atomic<std::uint64_t> trials_done_ = 0;
  std::atomic<std::uint64_t> cases_started_ = 0;
  std::atomic<std::uint64_t> trials_planned_ = 0;
  std::atomic<std::uint64_t> trials_resumed_ = 0;
  std::optional<double> known_trials_;

  std::mutex mutex_;  // guards all below, and the calls out
  Progress progress_;
  RunSummary summary_;
  Clock::time_point last_progress_ = start_;
};

class Collector final : public ResultSink {
 public:
  void begin(const RunFacts& facts) override { results.facts = facts; }
  void add(const CaseResult& result) override { results.cases.push_back(result); }
  void end(const RunSummary& summary) override { results.summary = summary; }

  Results results;
};

// Every trial that the case was to roll counts as done at its end, even after an error.
std::optional<CaseResult> run_with_progress(const Batch& batch, std::size_t index,
                                            CaseContext context, Messenger& messenger) {
  const Batch::Entry entry = batch[index];
  std::uint64_t planned = 0;
  std::atomic<std::uint64_t> done = 0;
  context.planned = [&](std::uint64_t trials) {
    planned += trials;
    messenger.planned(trials);
  };
  context.rolled = [&](std::uint64_t trials) {
    done += trials;
    messenger.rolled(trials);
  };
  context.resumed = [&](std::uint64_t trials, bool in_sample) {
    if (in_sample) messenger.resumed(trials);
    context.rolled(trials);
  };
  messenger.started();
  std::optional<CaseResult> result = run_case(index, entry.rule, entry.source, context);
  if (!result) return result;
  result->scenario = entry.scenario;
  messenger.rolled((context.options.precision > 0 ? planned : entry.source.trials) - done);
  return result;
}

void warn_of_damage(const Checkpoint& checkpoint, const RunControl& control) {
  if (checkpoint.dropped_bytes() == 0 || !control.warn) return;
  control.warn(
      fmt::format("the checkpoint has a torn or damaged record. Its last {} bytes are dropped, and "
                  "their trials rolled again.",
                  checkpoint.dropped_bytes()));
}

}  // namespace

RunSummary run(std::span<const Scenario> scenarios, const RunOptions& options, ResultSink& sink,
               const RunControl& control) {
  check_options(options);
  const std::atomic<bool> never = false;
  const std::atomic<bool>& stop = control.stop != nullptr ? *control.stop : never;
  const Batch batch(scenarios, options);
  Messenger messenger(sink, control, batch.size());

  RunFacts facts{.version = TRUEHIT_VERSION,
                 .sampler_kind = options.sampler_kind,
                 .threads = options.threads > 0 ? options.threads : default_threads(),
                 .alpha = options.alpha,
                 .confidence = options.confidence,
                 .cases = batch.size()};
  for (const Scenario& scenario : scenarios) facts.scenarios.push_back(describe_scenario(scenario));

  Fingerprint fingerprint;
  if (control.checkpoint || control.leader != nullptr) {
    fingerprint = fingerprint_of(scenarios, options);
  }
  if (control.leader != nullptr) facts.threads = control.leader->gather(fingerprint, facts.threads);

  with_threads(facts.threads, [&] {
    const auto workload = batch.check(options.exact, stop, [&] { messenger.checked(); });
    facts.tests = workload.tests;
    std::optional<Checkpoint> checkpoint;
    if (control.checkpoint)
      warn_of_damage(checkpoint.emplace(*control.checkpoint, fingerprint), control);
    messenger.begin(facts, options.precision > 0 ? std::nullopt : std::optional(workload.trials));

    // Bonferroni's split holds however the tests depend on each other.
    const double level = options.alpha / std::max(1.0, static_cast<double>(facts.tests));
    SolverGate solver(options.budget, facts.threads);
    const CaseContext context{.options = options,
                              .levels = {level, 1 - options.confidence},
                              .stop = stop,
                              .solver = solver,
                              .checkpoint = checkpoint ? &*checkpoint : nullptr,
                              .leader = control.leader};
    const auto make = [&](std::size_t index) {
      return run_with_progress(batch, index, context, messenger);
    };
    stream_in_order<CaseResult>(batch.size(), stop, make,
                                [&](const CaseResult& result) { messenger.add(result); });
    if (checkpoint) checkpoint->sync();
  });
  return messenger.end();
}

Results run(std::span<const Scenario> scenarios, const RunOptions& options) {
  Collector collector;
  run(scenarios, options, collector);
  return std::move(collector.results);
}

}  // namespace truehit
