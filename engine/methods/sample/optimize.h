// Rewrites a program to run faster in lanes.
#pragma once

#include "engine/methods/program/program.h"

namespace truehit::sample {

// No draw changes, and neither does any bit of a value.
Program optimize(Program program);

}  // namespace truehit::sample
