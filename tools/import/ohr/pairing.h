// One attack by one fighter on another, as inputs of ohr-engine or ohr-fight.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "tools/import/imported_scenario.h"
#include "tools/import/ohr/game.h"

namespace truehit::ohr {

// How a fighter comes to use an attack.
enum class Access : std::uint8_t {
  kDirect,      // as a weapon's, from the battle menu, or from an enemy's lists
  kSpellList,   // from one that is on the battle menu
  kLaterSpell,  // the same, but learnt at a higher level or from an item
  kItem,        // by using one in battle
  kOffMenu,     // as a weapon's or a spell that the battle menu does not offer
  kRequested,   // by the user
};

struct KnownAttack {
  int id = 0;
  Access access = Access::kDirect;
};

// A hero or an enemy, as it enters a battle.
struct Fighter {
  std::string label;
  Stats stats{};
  ElementFactors element_factors;
  bool is_hero = false;
  bool harmed_by_cure = false;
  bool dies_without_boss = false;
  bool untargetable = false;  // by the other side
  bool is_requested = false;  // by its id or name
  std::vector<KnownAttack> attacks;
};

struct Pairing {
  const Game& game;
  const Fighter& attacker;
  const Attack& attack;
  const Fighter& target;
  Access access = Access::kDirect;
  bool is_fight = false;
};

// Whether the attack's damage, if it has any, surely brings the target no nearer to death.
bool is_harmless(const Attack& attack, const Fighter& target);

// Why the rule would refuse a pairing or give a wrong number for it; nothing if it is covered.
std::optional<std::string_view> reason_to_skip(const Pairing& pairing);

// The inputs and notes of a pairing that is covered, apart from a fight's chains.
ImportedCase case_of(const Pairing& pairing);

// The rule's word for an attack's kind of math, or nothing if it has none.
std::optional<std::string_view> aim_math_name(const Attack& attack);
std::optional<std::string_view> damage_math_name(const Attack& attack);

// The attacker's Extra Hits, if the attack and the game count them.
std::optional<int> extra_hits_of(const Pairing& pairing);

// An attack whose damage math is "No Damage" skips the hit roll.
bool deals_no_damage(const Attack& attack);

}  // namespace truehit::ohr
