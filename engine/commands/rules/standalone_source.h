// A rule's text as one file, for a user to save and change.
#pragma once

#include <string>

#include "engine/rule/tree.h"

namespace truehit {

// Replaces each `use` by the text that it brought in, which is often where the formula is. The
// result has the inputs, outputs, help and values of `rule`. Throws an InputError with the reason
// if no single file can.
std::string standalone_source(const Rule& rule);

}  // namespace truehit
