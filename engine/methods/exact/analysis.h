// What the solver can tell about a program without running it.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/methods/program/program.h"

namespace truehit::exact {

// To follow cut-offs, the solver adds bools to the program. A loop that can be cut off, or holds
// one that can, gets one more variable, carried as its kLoop and with its kEndLoop as the result.
// After it comes a new value that says whether it or any earlier loop of its block was cut off.
struct LoopFacts {
  std::uint32_t most_passes = 0;
  bool can_cut = false;
  ValueId cut_before = kFalse;
  ValueId cut_after = kFalse;    // the new value
  ValueId cut_in_body = kFalse;  // the variable at the end of a pass
};

struct ValueFacts {
  ValueId loop = kFalse;         // the kLoop of the innermost loop around it, if any
  ValueId owner = kFalse;        // the kLoop of a kCarried or a kResult
  ValueId last_source = kFalse;  // the last draw or loop that it depends on, if any
  bool continuous = false;       // whether it may be
};

struct Survey {
  explicit Survey(const Program& surveyed);

  const Program& program;
  std::vector<ValueFacts> values;  // the program's, then the new ones
  std::vector<LoopFacts> loops;
  ValueId cut_off = kFalse;  // whether any loop was cut off
  bool inner_loop_can_cut = false;
};

// Whether an operation gives whole numbers from any operands.
bool is_stepped(Operator op);

}  // namespace truehit::exact
