// Reads the words of a command line into a command's targets.
#pragma once

#include <span>
#include <string>

#include "tools/call/command.h"

namespace truehit::cli {

using call::Argument;
using call::Command;
using call::Words;

// Follows the names of subcommands at the start of `words`, and removes them.
Command& command_named_by(Command& program, std::span<const std::string>& words);

// Hands the words that follow the command's name to their targets, or throws an InputError.
void read_words(const Command& command, std::span<const std::string> words);

// Whether `word` names an option of `command` that takes the next word as its value.
bool awaits_value(const Command& command, const std::string& word);

}  // namespace truehit::cli
