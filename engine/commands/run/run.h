// Rolls, solves and judges every case of some scenarios.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "engine/commands/diff/diff.h"
#include "engine/commands/run/given_formulas.h"
#include "engine/commands/run/results.h"
#include "engine/commands/subject.h"
#include "engine/evaluate/control.h"
#include "engine/scenario/scenario.h"

namespace truehit {

class Leader;
class TrialSource;
class Worker;

struct RunOptions {
  SamplerKind sampler_kind = SamplerKind::kVector;
  bool exact = true;
  // If above 0, each case rolls until its intervals are this narrow on either side, whatever its
  // own `trials`, or until it has `most_trials`.
  double precision = 0;
  std::uint64_t most_trials = kMaxTrials;
  bool uncertainty = false;  // whether to move each case's constants through their ranges
  // A file that keeps the trials as they are rolled, and gives back those of an earlier attempt.
  std::optional<std::filesystem::path> checkpoint;
  std::vector<GivenFormula> formulas;  // only through a RunRequest, and with no leader
  std::optional<std::string> sort;     // the figure to rank the cases by, as in "hit" or "-rounds"
  bool distribution = false;           // whether the reports give each number's table
  Leader* leader = nullptr;            // shares the work out to other processes, which call serve()
  TrialSource* trials = nullptr;       // in place of the threads, the checkpoint and the leader
};

struct RunRequest {
  Subject subject;  // with a precision, its `trials` takes the place of `most_trials`
  RunOptions options;
  std::optional<std::string> baseline;   // the path of an earlier result to compare with
  double tolerance = 0;                  // a drift from the baseline that is accepted
  std::optional<std::string> case_name;  // every case, if there is none
};

struct RunResult {
  RunSummary summary;
  std::optional<DiffResult> comparison;  // with the baseline, unless the run was interrupted

  bool passed() const { return exit_status() == 0; }
  int exit_status() const {
    return summary.passed() && comparison && !comparison->passed() ? 1 : summary.exit_status();
  }

  // A case that ends in an error has no figures, so a later run would have none to be held to.
  bool may_replace_baseline() const { return !summary.interrupted && summary.errors == 0; }
};

// Takes a run's results as they come. The calls never overlap, but may come from any thread. An
// exception from one ends the run, and reaches its caller.
class ResultSink {
 public:
  virtual ~ResultSink() = default;

  // Called once every case is known to be usable. `facts` lives until end() returns.
  virtual void begin(const RunFacts& facts) = 0;

  // Called with each finished case, in the files' order.
  virtual void add(const CaseResult& result) = 0;

  // Called last, also after an interruption.
  virtual void end(const RunSummary& summary) = 0;
};

// Only a bounded window of cases is held at a time. Refused cases are listed in
// one InputError, before anything is rolled or the sink is called. A run that is stopped ends with
// the cases that are finished, and says so in its summary.
RunResult run(const RunRequest& request, const Settings& settings, const Control& control,
              ResultSink& sink);

// For scenarios that are already loaded, and so have their seeds.
RunSummary run(std::span<const Scenario> scenarios, const RunOptions& options,
               const Settings& settings, const Control& control, ResultSink& sink);

// For loaded scenarios whose cases all fit in memory.
Results run(std::span<const Scenario> scenarios, const RunOptions& options = {},
            const Settings& settings = {}, const Control& control = {});

// Works for a leader that runs the same request, until it is dismissed.
void serve(const RunRequest& request, const Settings& settings, const Control& control,
           Worker& worker);

}  // namespace truehit
