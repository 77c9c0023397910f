// The command for KanColle's battle logs, and the way to it from commands that cannot read them.
#pragma once

#include <span>
#include <string>

#include "tools/cli/command.h"

namespace truehit::cli {

void add_kancolle_log(Command& parent);

// For a command that has refused `words` with `error`. If one of them names a battle log, throws an
// InputError that says how to import it.
void point_to_log_import(const Command& command, std::span<const std::string> words,
                         const InputError& error);

}  // namespace truehit::cli
