// Points from a command that was given KanColle's own files to the import that reads them.
#pragma once

#include <span>
#include <string>

#include "tools/cli/parser.h"

namespace truehit::cli {

// For a command that has refused `words` with `error`. If one of them names a battle log, throws an
// InputError that says how to import it.
void point_to_log_import(const Command& command, std::span<const std::string> words,
                         const InputError& error);

// The same for a deck that was given in place of a scenario.
void point_to_deck_import(const Command& command, const InputError& error);

}  // namespace truehit::cli
