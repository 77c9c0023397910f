// The values that made a table too large, in the rule's own words, and what would shrink it.
#pragma once

#include <span>
#include <string>

#include "engine/methods/exact/budget.h"

namespace truehit::exact {

struct Blame {
  std::string product;  // such as "`hp` (151 values) × `foes` (26 × 21)"; empty if none has a name
  std::string remedy;
};

Blame blame_values(const Program& program, std::span<const TableValue> table);

// Whether a statement, or one in its blocks, holds this place.
bool holds(const Statement& statement, Position at);

}  // namespace truehit::exact
