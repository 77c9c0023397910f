// Removes what no trial needs.
#pragma once

#include "engine/methods/program/program.h"

namespace truehit::program {

// Keeps the outputs, whatever can fail or be cut off, and what those read. A value whose range
// is one number becomes a constant, and a branch or loop that is never entered goes.
Program prune(Program program);

}  // namespace truehit::program
