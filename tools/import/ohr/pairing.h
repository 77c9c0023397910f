// One attack by one fighter on another, as inputs of ohr-engine or ohr-fight.
#pragma once

#include <optional>
#include <string_view>

#include "tools/import/imported_scenario.h"
#include "tools/import/ohr/game.h"

namespace truehit::ohr {

// A hero or an enemy, as it enters a battle.
struct Fighter {
  std::string label;
  Stats stats{};
  ElementFactors element_factors;
  bool is_hero = false;
  bool harmed_by_cure = false;
  std::vector<int> attacks;
};

struct Pairing {
  const Game& game;
  const Fighter& attacker;
  const Attack& attack;
  const Fighter& target;
  bool is_fight = false;
};

// Why the rule would refuse a pairing or give a wrong number for it; nothing if it is covered.
std::optional<std::string_view> reason_to_skip(const Pairing& pairing);

// The inputs and notes of a pairing that is covered.
ImportedCase case_of(const Pairing& pairing);

// The rule's word for an attack's kind of math, or nothing if it has none.
std::optional<std::string_view> aim_math_name(const Attack& attack);
std::optional<std::string_view> damage_math_name(const Attack& attack);

// An attack whose damage math is "No Damage" skips the hit roll.
bool deals_no_damage(const Attack& attack);

}  // namespace truehit::ohr
