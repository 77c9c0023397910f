// Fits items into a hero's five slots.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/import/ohr/game.h"
#include "tools/import/ohr/names.h"

namespace truehit::ohr {

struct Equipment {
  std::optional<int> weapon;  // in place of the hero's own
  std::vector<int> armour;
};

// `typed` has ids or names. The weapon is the first item that fits its slot and leaves the others
// room as armour. Throws an InputError if they do not all fit.
Equipment equip(const Game& game, const Names& items, std::span<const std::string> typed);

}  // namespace truehit::ohr
