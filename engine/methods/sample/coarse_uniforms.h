// Finds the uniform draws for which 32 random bits do as well as 53, in half the time.
#pragma once

#include <vector>

#include "engine/methods/program/program.h"

namespace truehit::sample {

// For each instruction, whether it is such a draw.
//
// It is one if it has constant ends, and is read just once: by a <, <=, > or >= against a constant
// or another such draw. All that the rule sees of it is then a coin, independent of all else, whose
// chance p the 32 bits move by at most 2^-31. If each side of the coin has a chance of at least
// 2^-16, that is under an eighth of a standard error in 10^12 tosses: 2^-31 * sqrt(10^12 / p).
std::vector<bool> find_coarse_uniforms(const Program& program);

}  // namespace truehit::sample
