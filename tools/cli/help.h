// What --help prints.
#pragma once

#include <string>

#include "engine/report/document/page.h"
#include "tools/cli/command.h"

namespace truehit::cli {

// As in "--seed N" or "PATH...".
std::string spelled_out(const Argument& argument);

// With its choices.
std::string argument_help(const Argument& argument);

// For both, `called` is the words that lead to the command, as in "truehit run".
std::string usage_line(const Command& command, const std::string& called);
void print_help(Page& page, const Command& command, const std::string& called);

}  // namespace truehit::cli
