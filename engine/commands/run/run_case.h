// Rolls, solves and judges one case.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>

#include "engine/commands/run/run.h"
#include "engine/evaluate/evaluator.h"

namespace truehit {

class Checkpoint;

// What a case needs of the run.
struct CaseContext {
  const RunOptions& options;
  Levels levels;
  const std::atomic<bool>& stop;
  Evaluator& evaluator;
  Checkpoint* checkpoint = nullptr;

  // Called with counts of trials: before they are needed, then as they are rolled or read back.
  std::function<void(std::uint64_t)> planned;
  std::function<void(std::uint64_t)> rolled;
  std::function<void(std::uint64_t, bool in_sample)> resumed;
};

// Gives nothing if the run was stopped.
std::optional<CaseResult> run_case(std::size_t index, const Rule& rule, const Case& source,
                                   const CaseContext& context);

}  // namespace truehit
