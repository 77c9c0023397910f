// Bounds for the variables of loops, which one pass over the program cannot know.
#pragma once

#include <span>

#include "engine/methods/program/program.h"

namespace truehit::program {

// A loop that makes one pass for each whole number from `low` to `high`.
struct CountedLoop {
  std::uint32_t loop = 0;
  ValueId low = kFalse;
  ValueId high = kFalse;
};

// Narrows every range that depends on a loop, and the limit of each counted loop.
void narrow_loop_ranges(Program& program, std::span<const CountedLoop> counted);

}  // namespace truehit::program
