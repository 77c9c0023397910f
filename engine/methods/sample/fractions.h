// Replaces a floor of arithmetic on doubles with a division of whole numbers.
#pragma once

#include "engine/methods/program/program.h"

namespace truehit::sample {

// For whole x and y, floor(x - 0.6 * y + 0.1) is floor((5 * x - 3 * y) / 5), which takes 16-bit
// lanes and so a quarter of the vectors. A floor is replaced only where no rounding of its doubles
// could tell the two apart: floor(0.7 * x) stays, since 0.7 * 90 falls just short of 63.
Program clear_fractions(Program program);

}  // namespace truehit::sample
