// Rolls, solves and judges one case.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>

#include "engine/commands/run/batch.h"
#include "engine/evaluate/evaluator.h"

namespace truehit {

class TrialSource;

// How far a run has come. Every thread adds to it.
struct RunCounts {
  std::atomic<std::uint64_t> cases_started = 0;
  std::atomic<std::uint64_t> trials_planned = 0;  // by the cases started, and so far
  std::atomic<std::uint64_t> trials_done = 0;     // rolled, read back, or given up after an error
  std::atomic<std::uint64_t> trials_resumed = 0;  // read back into a sample
  std::atomic<std::uint64_t> trials_waived = 0;   // by which defaults were lowered

  std::array<std::atomic<std::uint64_t>*, 5> all() {
    return {&cases_started, &trials_planned, &trials_done, &trials_resumed, &trials_waived};
  }
};

// What a case needs of the run.
struct CaseContext {
  const RunOptions& options;
  Levels levels;
  double trial_seconds = 0;  // as in Settings
  double ranking_level = 0;  // of each case's interval in a ranking, which decides no verdict
  const std::atomic<bool>& stop;
  Evaluator& evaluator;
  TrialSource& trials;
  bool solves_first = false;  // since a solver's error could not call off the source's rolling
  RunCounts& counts;
  std::function<void()> offer_progress;
  const GivenValues* given_values = nullptr;
};

// Gives nothing if the run was stopped.
std::optional<CaseResult> run_case(const Batch::Entry& entry, const CaseContext& context);

// How far a case's results move while its constants move through their `within` ranges. `program`
// is the case, bound. Throws Interrupted once the run is stopped.
Uncertainty measure_uncertainty(const Program& program, const Case& source,
                                const CaseContext& context);

}  // namespace truehit
