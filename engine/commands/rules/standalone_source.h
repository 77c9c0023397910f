// A rule's text as one file, for a user to save and change.
#pragma once

#include <string>

#include "engine/rule/tree.h"

namespace truehit {

// Each `use` gives way to the text that it includes, since that is often where the formula is.
std::string standalone_source(const Rule& rule);

}  // namespace truehit
