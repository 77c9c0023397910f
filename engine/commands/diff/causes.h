// What differs in the inputs and the rule text that two results came from.
#pragma once

#include <span>
#include <vector>

#include "engine/commands/diff/diff.h"

namespace truehit::diffing {

std::vector<InputChange> changed_inputs(std::span<const NamedInput> before,
                                        std::span<const NamedInput> after);

// Compares all of a rule's files as one text, so a line that only moved to another file is no
// change. Lines that only changed places are listed if nothing else changed. Blank lines and
// indentation do not count.
RuleChange changed_lines(std::span<const Source> before, std::span<const Source> after);

}  // namespace truehit::diffing
