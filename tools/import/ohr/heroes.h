// Heroes: the two formats that store them, and their stats in battle.
#pragma once

#include <span>
#include <string_view>

#include "tools/import/ohr/game.h"
#include "tools/import/ohr/record.h"

namespace truehit::ohr {

// A record of the .dt0 lump.
Hero read_hero(const Record& record, int element_count, bool has_element_floats);

// Replaces each hero that has a node in `document`, the bytes of heroes.reld.
void read_newer_heroes(std::string_view document, Game& game);

// Before equipment and caps.
Stats stats_at_level(const Hero& hero, int level);

// With the bonuses of `items`, and within the game's limits.
Stats battle_stats(const Game& game, const Hero& hero, int level, std::span<const int> items);

// A weapon that has no attack, or does not exist, uses attack 0.
int weapon_attack(const Game& game, int item);

}  // namespace truehit::ohr
