// What the program says of its commands: --help, --man-page and --complete.
#pragma once

#include <span>
#include <string>

#include "engine/report/document/document.h"
#include "tools/cli/parser.h"

namespace truehit::cli {

std::string usage_line(const Command& command);
std::string help_of(const Argument& argument);
Document help_of(const Command& command);

// The help of every command, as roff.
std::string man_page(const Command& program);

// For the scripts in tools/completion. `words` follow the program's name, and the last is being
// typed. The first line is "files" if the shell should offer file names too, and else "words".
// Each other line is a candidate, a tab and a description.
std::string completions(Command& program, std::span<const std::string> words);

}  // namespace truehit::cli
