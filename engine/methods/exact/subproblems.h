// Finds the subproblems of a block, which can be solved on their own and memoised.
//
// If some draws reach the rest of the block only through one value, such as the damage of one blow,
// they and the steps between form a subproblem. A subproblem is solved in small factors of its own,
// once for each set of values that it reads. The block sees only the distribution of its result.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/methods/exact/slice.h"

namespace truehit::exact {

inline constexpr std::uint32_t kNoStep = ~std::uint32_t{0};

struct SubproblemFinder {
  const Analysis& analysis;
  Budget& budget;
  // For each value, the step of its block that defines it, once that block has been split.
  std::vector<std::uint32_t> step_of = std::vector(analysis.values.size(), kNoStep);

  // Nests steps in kSubproblem steps. `kept` are read after the block. A loop's body must be split
  // before the block around it.
  Steps split(Steps steps, std::span<const ValueId> kept, bool is_loop_body);
};

}  // namespace truehit::exact
