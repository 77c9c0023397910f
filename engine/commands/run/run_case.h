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
}

namespace truehit {

// What a case needs of the run.
struct CaseContext {
  const RunOptions& options;
  Levels levels;
  const std::atomic<bool>& stop;
  Evaluator& evaluator;
  Checkpoint* checkpoint = nullptr;

  // Told of trials: before they are sought, and then as they are rolled or found in the checkpoint.
  std::function<void(std::uint64_t)> planned;
  std::function<void(std::uint64_t)> rolled;
  std::function<void(std::uint64_t, bool in_sample)> resumed;
};

// Gives nothing if it was stopped.
std::optional<CaseResult> run_case(std::size_t index, const Rule& rule, const Case& source,
                                   const CaseContext& context);

}  // namespace truehit
