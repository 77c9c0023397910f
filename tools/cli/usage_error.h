// Says what is wrong with a command line, and what to try.
#pragma once

#include <span>
#include <string>

#include "engine/text/error.h"
#include "tools/cli/command.h"

namespace truehit::cli {

// `words` do not start with a subcommand of `parent`.
InputError unknown_command(const Command& parent, std::span<const std::string> words);

// CLI11's own messages differ between its versions and suggest nothing, so this goes by what it
// has parsed. `extras` are the words that it found no place for.
InputError usage_error(const Command& command, const Words& extras, const std::string& last_word,
                       const CLI::ParseError& error);

}  // namespace truehit::cli
