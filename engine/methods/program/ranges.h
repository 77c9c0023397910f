// Interval arithmetic on instructions.
#pragma once

#include "engine/methods/program/program.h"

namespace truehit::program {

Range exactly(double value);
Range hull(const Range& a, const Range& b);

// Sets `range` and `may_fail` from the operands' ranges. Leaves constants and the instructions that
// make up a loop as they are.
void infer_range(const Program& program, Instruction& instruction);

}  // namespace truehit::program
