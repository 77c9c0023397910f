// Solves one program as it stands. solve_exactly() may try several for one case.
#pragma once

#include <atomic>
#include <vector>

#include "engine/methods/exact/solver.h"

namespace truehit::exact {

// What the programs of one case share.
struct Allowance {
  ExactBudget budget;  // what is left
  const std::atomic<bool>& stop;
  const MemoryAlert& alert;
};

// Solves the outputs that are `wanted`, with at most this share of the time that is left. Throws a
// TrialError as solve_exactly() does, and Stopped.
ExactSolution solve_program(const Program& program, const std::vector<bool>& wanted, double share,
                            Allowance& allowance);

}  // namespace truehit::exact
