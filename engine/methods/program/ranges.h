// Interval arithmetic on instructions, and the passes that narrow and use a program's ranges.
#pragma once

#include <span>

#include "engine/methods/program/program.h"

namespace truehit::program {

Range exactly(double value);
Range hull(const Range& a, const Range& b);

// The results of `op` on operands in these ranges. It is unbounded if one may not be finite.
Range range_of_operation(Operator op, const Range& a, const Range& b);

// Sets `range` and `may_fail` from the operands' ranges. Leaves constants and the instructions that
// make up a loop as they are.
void infer_range(const Program& program, Instruction& instruction);

// A loop that makes one pass for each whole number from `low` to `high`.
struct CountedLoop {
  std::uint32_t loop = 0;
  ValueId low = kFalse;
  ValueId high = kFalse;
};

// loop_ranges.cpp: narrows every range that depends on a loop, and the limit of each counted loop.
void narrow_loop_ranges(Program& program, std::span<const CountedLoop> counted);

// The same without counted loops, but a whole number in a branch is also bounded by the branch's
// test. If a method computes it where the test fails, it may then get a value outside its range.
void narrow_loop_ranges_by_branches(Program& program);

// prune.cpp: keeps the outputs, whatever can fail or be cut off, and what those read. A value whose
// range is one number becomes a constant, and a branch or loop that is never entered goes.
Program prune(Program program);

}  // namespace truehit::program
