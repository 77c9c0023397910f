// Rolls, solves and judges every case of some scenarios.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "engine/commands/run/results.h"
#include "engine/evaluate/control.h"
#include "engine/scenario/scenario.h"

namespace truehit {

class Leader;
class Worker;

struct RunOptions {
  unsigned threads = 0;  // 0 for one on each core
  SamplerKind sampler_kind = SamplerKind::kVector;
  double alpha = 0.001;      // the chance that a run in which all is right has any false alarm
  double confidence = 0.95;  // of the intervals
  bool exact = true;
  ExactBudget budget;
  // If above 0, each case rolls until its intervals are this narrow on either side, whatever its
  // own `trials`, or until it has `most_trials`.
  double precision = 0;
  std::uint64_t most_trials = kMaxTrials;
  bool uncertainty = false;  // whether to move each case's constants through their ranges
};

// Takes a run's results as they come. The calls never overlap, but may come from any thread. An
// exception from one ends the run, and reaches its caller.
class ResultSink {
 public:
  virtual ~ResultSink() = default;

  // Once every case is known to be usable. `facts` lives until end() returns.
  virtual void begin(const RunFacts& facts) = 0;

  // Each finished case, in the files' order.
  virtual void add(const CaseResult& result) = 0;

  // Also after an interruption.
  virtual void end(const RunSummary& summary) = 0;
};

struct RunControl {
  // Called up to ten times a second, and never at the same time as itself or the sink.
  std::function<void(const Progress&)> progress;

  // Once this is set the run soon ends, with the cases that are finished. A signal handler may set
  // it.
  const std::atomic<bool>* stop = nullptr;

  // A file that keeps the trials as they are rolled, and gives back those of an earlier attempt.
  std::optional<std::filesystem::path> checkpoint;

  // Told, before the sink's begin(), of trouble that the run has got over.
  std::function<void(const std::string&)> warn;

  // Spreads the trials over other processes, each of which calls serve().
  Leader* leader = nullptr;
};

// Holds only a bounded window of cases at a time. Before it rolls or calls the sink, it throws an
// InputError that lists the refused cases, if there are any, or names an option out of range.
RunSummary run(std::span<const Scenario> scenarios, const RunOptions& options, ResultSink& sink,
               const RunControl& control = {});

// The same, with every case kept.
Results run(std::span<const Scenario> scenarios, const RunOptions& options = {});

// Rolls for a leader that runs the same scenarios with the same options, until it is dismissed.
void serve(std::span<const Scenario> scenarios, const RunOptions& options, Worker& worker);

}  // namespace truehit
