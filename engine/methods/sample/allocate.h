// Gives a plan's registers their places in memory.
#pragma once

#include "engine/methods/sample/plan.h"

namespace truehit::sample {

// Registers that are never in use together share a place. The block is then made as wide as keeps
// them all in a small cache. That depends on the plan alone, never on the machine.
void allocate_registers(Plan& plan);

}  // namespace truehit::sample
