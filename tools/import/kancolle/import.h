// A KanColle deck as a scenario, with a night attack for each ship, or a whole night battle.
#pragma once

#include <optional>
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
  std::optional<std::string> name;       // of the scenario; otherwise the stem of the deck's file

  // With enemies, the scenario is a battle, and `set` also takes "enemy.ships[2].evasion=40".
  std::vector<std::string> enemies;  // lists of ids or names, or else "sortie" or "cell:12"
  std::optional<std::string> data;   // the folder of the community's tables
  std::optional<int> fleet;          // otherwise the first that has ships
  std::vector<std::string> swaps;    // "4:1=ITEM; 4:2=ITEM"
};

// Whatever neither `set` nor the deck gives is assumed, and noted. Throws an InputError for an id
// that the master data lacks, or if the rule covers no ship, or in a battle not every ship.
ImportResult import_deck(const ImportRequest& request, const Settings& settings,
                         const Control& control);

// The middle step of import_deck(), for files that have been read. The scenario is named "deck".
ImportedScenario scenario_of(const Deck& deck, const Master& master, const ImportRequest& request);

}  // namespace truehit::kancolle
