// Rewrites a program to run faster in lanes.
#pragma once

#include "engine/methods/program/program.h"

namespace truehit::sample {

// The result makes the same draws, and computes the same values to the bit.
Program optimize(Program program);

}  // namespace truehit::sample
