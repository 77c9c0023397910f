// Replaces arithmetic that depends on only a few bools with selects among its precomputed results.
#pragma once

#include "engine/methods/program/program.h"

namespace truehit::sample {

// Games pick modifiers by a few rolls, and then take roots and floors of them. Such a value is
// computed here once for each combination of the rolls, and a trial only selects its own.
Program tabulate(Program program);

}  // namespace truehit::sample
