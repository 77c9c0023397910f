// The KanColle night hit formula in plain C++, and generated battles to try it on.
#pragma once

#include <string>
#include <vector>

#include "engine/rule/tree.h"
#include "tests/scenarios/matchup.h"

namespace truehit::test {

struct Item {
  int id = 0;
  int type = 0;
  int accuracy = 0;
  int los = 0;
  int stars = 0;
};

struct Ship {
  std::string type;
  std::string formation;
  int luck = 0;
  int morale = 0;
};

// What both night rules take.
struct NightBattle {
  Ship attacker;
  int level = 0;
  std::vector<Item> gear;
  Ship target;
  int evasion = 0;
  int fuel = 0;
  bool target_searchlight = false;
  bool radar_and_lookout = false;
  bool night_only = false;
  bool combined = false;
  std::string reading;

  int count_ids(const std::vector<int>& ids) const;
  int count_types(const std::vector<int>& types) const;
};

struct Triggers {
  int contact = 0;
  bool star_shell = false;
  bool searchlight = false;
};

struct StrikeTerms {
  int accuracy = 0;
  int evasion = 0;
  int hit_percent = 0;
  int critical_percent = 0;
};

// The floor of what a long double stands for, where it is a hair below a whole number.
int true_floor(long double value);

bool is_among(int value, const std::vector<int>& values);

StrikeTerms strike_terms(const NightBattle& battle, const Triggers& triggers,
                         const std::string& kind);

std::string gear_json(const std::vector<Item>& gear);

// Everything but the gear.
NightBattle random_battle(Picker& pick);

Matchup night_matchup(const Rule& rule, const NightBattle& battle);

}  // namespace truehit::test
