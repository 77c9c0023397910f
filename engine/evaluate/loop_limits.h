// What the limits of a program's loops bear on, and what to do about one that cuts trials off.
#pragma once

#include <span>
#include <string>

#include "engine/evaluate/figure.h"
#include "engine/methods/program/program.h"

namespace truehit {

// Whether an output's value or its `given` may read anything that a loop leaves.
bool follows_a_loop(const Program& program, const ProgramOutput& output);

// "raise the limit of 20 at line 3 of duel.rule", or what to do where that cannot help. `suspects`
// are the solver's ExactSolution::cuts, and may be empty.
std::string advise_on_cut_off(const Program& program, const CutOff& cut_off,
                              std::span<const double> suspects);

}  // namespace truehit
