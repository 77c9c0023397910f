// The command for KanColle's battle logs, and the way to an import from other commands.
#pragma once

#include <span>
#include <string>

#include "engine/commands/fit/fit.h"
#include "tools/cli/command.h"

namespace truehit::cli {

void add_kancolle_log(Command& parent);

// For a command that has refused `words` with `error`. If one of them names a battle log, throws an
// InputError that says how to import it.
void point_to_log_import(const Command& command, std::span<const std::string> words,
                         const InputError& error);

// The same for a deck that was given in place of a scenario.
void point_to_deck_import(const Command& command, const InputError& error);

// Throws an InputError if a fit would count the strikes that an import has marked as left out.
void refuse_left_out_strikes(const FitRequest& request);

}  // namespace truehit::cli
