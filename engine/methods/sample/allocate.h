// Register allocation: gives each register of a plan its offset in a block's memory.
#pragma once

#include "engine/methods/sample/plan.h"

namespace truehit::sample {

// Registers whose live ranges do not overlap share a slot. The block is then made as wide as keeps
// all slots in a small cache. The width depends only on the plan, never on the CPU.
void allocate_registers(Plan& plan);

}  // namespace truehit::sample
