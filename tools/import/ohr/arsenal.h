// The weapons and attacks that a fighter can come by.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/import/ohr/game.h"
#include "tools/import/ohr/pairing.h"

namespace truehit::ohr {

// Each includes the one before.
enum class Repertoire : std::uint8_t {
  kWeapon,  // the attack of the weapon in hand
  kLearnt,  // the battle menu's attacks, and the spells that come with the level
  kAll,     // the spells of any level, those that items teach, and the attacks of items
};

// Each attack once, with the first way to come by it.
std::vector<KnownAttack> attacks_of(const Game& game, const Hero& hero, int weapon, int level,
                                    Repertoire repertoire);
std::vector<KnownAttack> attacks_of(const Enemy& enemy);

// The weapons that no hero with a name starts with or may equip, in ascending order.
std::vector<int> weapons_of_nobody(const Game& game);

// Those that a hero starts with or may equip, and the `spare` ones.
std::vector<int> weapons_of(const Game& game, int hero, const std::vector<int>& spare);

}  // namespace truehit::ohr
