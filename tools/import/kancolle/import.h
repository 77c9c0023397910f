// A KanColle deck as a scenario, with a night attack for each ship.
#pragma once

#include <span>
#include <string>

#include "tools/import/imported_scenario.h"
#include "tools/import/kancolle/deck.h"
#include "tools/import/kancolle/master.h"

namespace truehit::kancolle {

// `settings` are as after --set. Whatever neither they nor the deck give is assumed, and noted.
// Throws an InputError for an id that the master data lacks, or if the rule covers no ship.
Draft import_deck(const Deck& deck, const Master& master, std::string name,
                  std::span<const std::string> assignments);

}  // namespace truehit::kancolle
