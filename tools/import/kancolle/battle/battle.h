// A KanColle deck as a whole night battle, with a case for each change of gear.
#pragma once

#include "tools/import/kancolle/import.h"
#include "tools/import/kancolle/tables.h"

namespace truehit::kancolle {

// The middle step of import_deck() for a request with enemies. `deck` was read for a battle. The
// scenario is named "deck".
ImportedScenario battle_of(const Deck& deck, const Master& master, const Tables& tables,
                           const ImportRequest& request);

}  // namespace truehit::kancolle
