// A whole KanColle night attack in plain C++, by walking every branch with its chance.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tests/scenarios/matchup.h"
#include "tests/scenarios/night_model.h"

namespace truehit::test {

struct Recon {
  int accuracy = 0;
  int los = 0;
  int level = 0;
};

struct NightAttack {
  NightBattle battle;
  int firepower = 0;
  int torpedo = 0;
  int power_fit = 0;
  int hp_percent = 0;
  int ammo = 0;
  bool flagship = false;
  bool planes_left = false;
  int target_hp = 0;
  int armour_tenths = 0;
  bool target_protected = false;
  int star_shells = 0;
  int enemy_star_shells = 0;
  bool searchlight = false;
  bool enemy_searchlight = false;
  bool after_zuiun = false;
  std::vector<Recon> recons;
};

struct AttackChances {
  std::map<std::string, double> kinds;
  double first_hit = 0;
  Chances hits;
  Chances damage;
};

AttackChances enumerate_attack(const NightAttack& attack);

}  // namespace truehit::test
