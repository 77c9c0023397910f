// Checked tree and one case's inputs to a program.
#pragma once

#include "engine/methods/program/program.h"
#include "engine/rule/tree.h"

namespace truehit {

// Throws an InputError if the case is refused: it can reach an input that has no value or a
// `require` that does not hold, or it is past a limit. A fault that only a trial can meet, even
// every trial, is left in the program. `rule` must outlive the result.
Program bind_case(const Rule& rule, const Inputs& inputs, Draws draws = Draws::kNeeded);

}  // namespace truehit
