// An OHRRPGCE game as a scenario, with a case for each attacker, attack and target.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/import/imported_scenario.h"
#include "tools/import/ohr/game.h"

namespace truehit::ohr {

struct Options {
  // Ids or names, as typed. With none, every named hero and every enemy takes part, with the
  // attacks that the attacker has.
  std::vector<std::string> heroes;
  std::vector<std::string> enemies;
  std::vector<std::string> attacks;
  std::vector<std::string> equipment;
  std::optional<int> level;  // otherwise each hero's starting level
  bool spells = false;       // besides the weapon's attack
  bool enemies_attack = false;
  bool fights = false;
  std::optional<double> min_hit;
  std::vector<std::string> assignments;  // as after --set
};

// Throws an InputError for a choice that the game lacks, or if no pairing is left.
Draft import_game(const Game& game, std::string name, const Options& options);

// An editor's unused slot, which has no name and no stats.
bool is_blank(const Enemy& enemy);

}  // namespace truehit::ohr
