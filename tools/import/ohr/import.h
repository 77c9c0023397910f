// An OHRRPGCE game as a scenario, with a case for each attacker, attack and target.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/report/document/document.h"
#include "tools/import/imported_scenario.h"
#include "tools/import/ohr/game.h"
#include "tools/import/ohr/ranges.h"

namespace truehit::ohr {

struct ImportRequest {
  std::string game;  // a .rpg file or a .rpgdir folder
  // Ids or names, as typed. With none, every named hero and every enemy takes part, with the
  // attacks that the attacker has.
  std::vector<std::string> heroes;
  std::vector<std::string> enemies;
  std::vector<std::string> attacks;
  std::vector<std::string> equipment;
  std::vector<int> levels;  // ascending. With none, each hero's starting level.
  bool spells = false;      // besides the weapon's attack
  bool all_weapons = false;
  bool all_attacks = false;
  bool enemies_attack = false;
  bool fights = false;
  std::optional<double> min_hit;
  std::optional<UseBounds> uses;
  std::vector<std::string> set;          // "aim=20", or a sweep such as "dodge=0,8,16"
  Spelling spelling = library_spelling;  // of the settings that notes name
  std::optional<std::string> name;       // of the scenario; otherwise the stem of the game's file
};

// Throws an InputError for a choice that the game lacks, or if no pairing is left.
ImportResult import_game(const ImportRequest& request, const Settings& settings,
                         const Control& control);

// The middle step of import_game(), for a game that has been read.
ImportedScenario scenario_of(const Game& game, const ImportRequest& request,
                             const Settings& settings = {}, const Control& control = {});

// The heroes, enemies, attacks and items that are in use, with their ids. See readable_name() for
// `encoding`.
Document contents_of(const Game& game, const std::string& encoding = {});

}  // namespace truehit::ohr
