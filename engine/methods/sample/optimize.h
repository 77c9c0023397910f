// The passes that rewrite a program to run faster in lanes. A rewritten program makes the same
// draws, and computes the same values to the bit.
#pragma once

#include "engine/methods/program/program.h"

namespace truehit::sample {

// Runs both passes.
Program optimize(Program program);

// Replaces arithmetic that depends on only a few bools with selects among its precomputed results.
// Games pick modifiers by a few rolls, and then take roots and floors of them.
Program tabulate(Program program);

// Replaces a floor of arithmetic on doubles with a division of whole numbers.
// For whole x and y, floor(x - 0.6 * y + 0.1) is floor((5 * x - 3 * y) / 5), which takes 16-bit
// lanes and so a quarter of the vectors. A floor is replaced only where no rounding of its doubles
// could tell the two apart: floor(0.7 * x) stays, since 0.7 * 90 falls just short of 63.
Program clear_fractions(Program program);

}  // namespace truehit::sample
