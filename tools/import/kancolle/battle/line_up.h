// Who fights: one fleet of the deck, against listed enemies or a cell of the deck's sortie.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/import/kancolle/battle/combatant.h"
#include "tools/import/kancolle/import.h"

namespace truehit::kancolle {

struct LineUp {
  std::vector<Combatant> fleet;
  std::vector<Combatant> enemy;
  std::optional<int> fleet_formation;  // by the game's number, if the sortie gives it
  std::optional<int> enemy_formation;
  std::vector<Message> notes;  // what was chosen, and who was left out
};

// Throws one InputError that names each ship which the rule cannot take, with what to set.
LineUp line_up(const Deck& deck, const ImportRequest& request, const ShipSettings& settings,
               const Catalogue& catalogue);

}  // namespace truehit::kancolle
