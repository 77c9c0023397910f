// A position in a rule's text as users see it.
#pragma once

#include "engine/rule/tree.h"
#include "engine/text/error.h"

namespace truehit {

// The excerpt is the line, cut short if it is long, with carets that line up on a terminal.
Place place_of(const Source& source, Position at);

inline Place place_of(const Rule& rule, Position at) {
  return place_of(rule.sources.at(at.source), at);
}

}  // namespace truehit
