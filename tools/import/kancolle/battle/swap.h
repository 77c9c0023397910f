// A change of gear, as in "4:1=ITEM; 4:2=ITEM+6".
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/import/kancolle/battle/combatant.h"

namespace truehit::kancolle {

struct SwappedFleet {
  std::string name;  // the swap, with names in place of ids
  std::vector<Combatant> ships;
  std::vector<std::string> changes;  // a line for each ship: what came off, and how its stats moved
};

// Throws an InputError for a ship, a slot or an item that is not there.
SwappedFleet swapped(const std::vector<Combatant>& fleet, std::string_view swap,
                     const Catalogue& catalogue);

}  // namespace truehit::kancolle
