// What one instruction does to plain numbers.
#pragma once

#include "engine/methods/program/program.h"
#include "engine/text/error.h"

namespace truehit {

// The result may be NaN or infinite. A unary operator ignores `b`.
double evaluate(Operator op, double a, double b);

// Whether `instruction`, with its guard true, fails on these first two operands.
bool fails(const Program& program, const Instruction& instruction, double a, double b);

// The error for operands on which fails() holds.
TrialError trial_error(const Program& program, const Instruction& instruction, double a, double b);

// Throws the TrialError if `instruction`, with its guard true, fails on these operands.
inline void check_failure(const Program& program, const Instruction& instruction, double a,
                          double b) {
  if (instruction.may_fail && fails(program, instruction, a, b)) {
    throw trial_error(program, instruction, a, b);
  }
}

}  // namespace truehit
