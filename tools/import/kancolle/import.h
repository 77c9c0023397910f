// A KanColle deck as a scenario, with a night attack for each ship.
#pragma once

#include <string>
#include <vector>

#include "tools/import/imported_scenario.h"
#include "tools/import/kancolle/deck.h"
#include "tools/import/kancolle/master.h"

namespace truehit::kancolle {

struct ImportRequest {
  std::string deck;  // a file, `-` for standard input, the JSON itself, or an address that holds it
  std::string master;                    // the file of the game's api_start2 data
  std::vector<std::string> set;          // "target.hp=90", or a sweep such as "target.hp=50,90"
  Spelling spelling = library_spelling;  // of the settings that notes name
};

// Whatever neither `set` nor the deck gives is assumed, and noted. Throws an InputError for an id
// that the master data lacks, or if the rule covers no ship.
ImportResult import_deck(const ImportRequest& request, const Settings& settings,
                         const Control& control);

// The middle step of import_deck(), for files that have been read. The scenario is named "deck".
ImportedScenario scenario_of(const Deck& deck, const Master& master, const ImportRequest& request);

}  // namespace truehit::kancolle
