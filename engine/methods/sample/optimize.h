// The passes that rewrite a program to run faster in lanes. A rewritten program makes the same
// draws, and computes the same values to the bit.
#pragma once

#include <utility>

#include "engine/methods/program/program.h"

namespace truehit::sample {

// Replaces arithmetic that depends on only a few bools with selects among its precomputed results.
// Games pick modifiers by a few rolls, and then take roots and floors of them.
Program tabulate(Program program);

// Replaces a floor of arithmetic on doubles with a division of whole numbers.
// For whole x and y, floor(x - 0.6 * y + 0.1) is floor((5 * x - 3 * y) / 5), which takes 16-bit
// lanes and so a quarter of the vectors. A floor is replaced only where no rounding of its doubles
// could tell the two apart: floor(0.7 * x) stays, since 0.7 * 90 falls just short of 63.
Program clear_fractions(Program program);

inline Program optimize(Program program) {
  // A longer program would take longer to optimise than a short run gains.
  constexpr std::size_t kMaxCode = 4096;
  if (program.code.size() > kMaxCode) return program;
  return clear_fractions(tabulate(std::move(program)));
}

}  // namespace truehit::sample
