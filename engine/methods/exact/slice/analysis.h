// Static analysis of a program for the solver: its loops' bounds, and which values are continuous.
#pragma once

#include <vector>

#include "engine/methods/program/program.h"

namespace truehit::exact {

// To follow cut-offs, the solver adds bools to the program. A loop that can be cut off, or contains
// one that can, gets one more variable, whose `carried` is the kLoop and whose `result` is the
// kEndLoop. A new value after the loop says whether it or an earlier loop of its block was cut off.
struct LoopFacts {
  double max_passes = 0;
  bool can_cut = false;
  ValueId cut_before = kFalse;   // the `cut_after` of the block's previous such loop
  ValueId cut_after = kFalse;    // the new value after the loop
  ValueId cut_in_body = kFalse;  // the new variable's `next`
};

struct ValueFacts {
  ValueId loop = kFalse;         // the kLoop of the innermost enclosing loop, if any
  ValueId owner = kFalse;        // the kLoop of a kCarried or a kResult
  ValueId last_source = kFalse;  // the last draw or loop that the value depends on, if any
  bool continuous = false;       // whether the value may be continuous
};

struct Analysis {
  explicit Analysis(const Program& analysed);

  const Program& program;
  std::vector<ValueFacts> values;  // the program's, then the new ones
  std::vector<LoopFacts> loops;
  ValueId cut_off = kFalse;  // whether any loop was cut off
  bool inner_loop_can_cut = false;
  ValueId origin;  // a new value for the state from which a pass began, in a chain
};

// Whether each pass adds 1 to the variable.
bool counts_up(const Program& program, const LoopVariable& variable);

}  // namespace truehit::exact
