// What differs in the inputs and the rule text that two results came from.
#pragma once

#include <span>
#include <vector>

#include "engine/commands/diff/diff.h"

namespace truehit::diff {

std::vector<InputChange> changed_inputs(std::span<const NamedInput> before,
                                        std::span<const NamedInput> after);

// Over all of a rule's files at once, so that a line is no change for having moved to another, as
// most do in a copy from `truehit rules --source`. Lines that only changed places are listed if
// nothing else changed. Blank lines and indentation do not count.
RuleChange changed_lines(std::span<const Source> before, std::span<const Source> after);

}  // namespace truehit::diff
