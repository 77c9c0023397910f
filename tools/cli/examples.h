// truehit examples: says where the example scenarios are.
#pragma once

#include "tools/call/command.h"

namespace truehit::cli {

// Only an installed program has such a folder, so this is no command of the call layer.
void add_examples(call::Command& program);

}  // namespace truehit::cli
