// A small made-up KanColle, for the tests of importing a battle.
#pragma once

#include <string>
#include <string_view>

#include "tools/import/kancolle/battle/battle.h"

namespace truehit::test {

// Ships 1 to 5 are a destroyer, a carrier, a submarine, a light cruiser that the tables lack, and
// a carrier with guns. Enemies start at 1501.
ImportedScenario import_battle(std::string_view deck, const kancolle::ImportRequest& request);

// The text of the InputError that import_battle() throws.
std::string battle_error(std::string_view deck, const kancolle::ImportRequest& request);

// The compact JSON of a field of the ship at `place`, from 1, of "fleet" or "enemy".
std::string ship_field(const ImportedScenario& scenario, std::size_t index, std::string_view side,
                       std::size_t place, std::string_view field);

// The ids of that ship's gear, as in "1 2+6".
std::string ship_gear(const ImportedScenario& scenario, std::size_t index, std::string_view side,
                      std::size_t place);

}  // namespace truehit::test
