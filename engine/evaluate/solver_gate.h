// Keeps the solver's memory from growing with the number of threads.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>

#include "engine/methods/exact/solver.h"

namespace truehit {

// Small solves share a quarter of one case's budget. A solve that outgrows its share waits
// until it is one of two large ones. Waiting changes no result, and three budgets bound the whole
// run.
class SolverGate {
 public:
  SolverGate(const ExactBudget& budget, unsigned threads) : budget_(budget), threads_(threads) {}

  // Calls solve_exactly() on the budget, and waits for a turn if the solve grows large.
  std::optional<ExactSolution> solve(const Program& program, const std::atomic<bool>& stop);

 private:
  ExactBudget budget_;
  unsigned threads_;
  std::mutex mutex_;
  std::condition_variable freed_;
  unsigned free_places_ = 2;
};

}  // namespace truehit
