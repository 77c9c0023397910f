// Replaces arithmetic on a few outcomes with a choice among its results.
#pragma once

#include "engine/methods/program/program.h"

namespace truehit::sample {

// Games pick modifiers by a few rolls, and then push them through roots and floors. Such a value is
// worked out here once for each way that those rolls can fall, and a trial only selects its own.
Program tabulate(Program program);

}  // namespace truehit::sample
