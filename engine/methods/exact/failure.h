// Reports an instruction that fails in a reachable state.
#pragma once

#include "engine/methods/program/evaluate.h"

namespace truehit::exact {

// Throws the TrialError if `instruction`, with its guard true, fails on these operands.
inline void check_failure(const Program& program, const Instruction& instruction, double a,
                          double b) {
  if (instruction.may_fail && fails(program, instruction, a, b)) {
    throw trial_error(program, instruction, a, b);
  }
}

}  // namespace truehit::exact
