// The battle data of an OHRRPGCE game, as ohrrpgce/ohrrpgce at cb4fa986 loads it.
//
// An id is a place in one of Game's lists, and -1 is none. A name is bytes in the game's own font.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "tools/import/ohr/lumps.h"

namespace truehit::ohr {

enum Stat : std::uint8_t {
  kHp,
  kMp,
  kAtk,
  kAim,
  kDef,
  kDodge,
  kMagic,
  kWill,
  kExtraHits = 11,
  kStatCount
};
using Stats = std::array<int, kStatCount>;

// The damage taken from each of the game's elements, where 1 is normal.
using ElementFactors = std::vector<float>;

struct Spell {
  int slot = 0;
  int attack = 0;
  int level = 0;  // at which it is learnt, or -1 if an item teaches it
};

struct SpellList {
  std::string name;
  std::vector<Spell> spells;
};

// What a hero can choose from in battle.
struct BattleMenu {
  bool has_weapon = true;
  std::bitset<4> spell_lists{0b1111};
  std::vector<int> attacks;
};

struct Hero {
  std::string name;
  int default_level = -1;  // negative for the party's average
  int weapon = 0;
  Stats at_level_0{};
  Stats at_level_99{};  // whatever the game's maximum level is
  ElementFactors element_factors;
  std::array<SpellList, 4> spell_lists;
  BattleMenu menu;
};

struct Enemy {
  std::string name;
  Stats stats{};
  ElementFactors element_factors;
  bool harmed_by_cure = false;
  bool dies_without_boss = false;
  bool untargetable_by_heroes = false;
  std::array<std::vector<int>, 3> attacks;  // normally, when weak and when alone

  // Whether it is a slot that the editor has made and no one has filled.
  bool is_blank() const { return name.empty() && stats == Stats{}; }
};

// The way from one attack to another.
struct Chain {
  int attack = -1;
  int rate = 0;                  // in percent
  bool is_conditional = false;   // on tags, stats or the attacks that the attacker knows
  bool is_switched_off = false;  // by inverting "no special conditions"
  bool skips_delay = false;
  bool is_nonblocking = false;

  bool can_happen() const { return attack >= 0 && rate > 0 && !is_switched_off; }
};

struct Attack {
  std::string name;
  // The editor's choices, by their numbers.
  int target_class = 0;
  int target_setting = 0;
  int target_stat = 0;
  int aim_math = 0;
  int damage_math = 0;
  int base_attack = 0;
  int base_defence = 0;
  int extra_damage = 0;
  int hits = 0;
  int randomization = 0;
  Chain instead_chain;  // tried first, and takes the attack's place
  Chain chain;
  Chain else_chain;  // tried if `chain` is not taken
  std::vector<int> elements;
  bool can_fail = false;  // on the target's status or elements
  bool cures = false;
  bool divides_among_targets = false;
  bool ignores_extra_hits = false;
  bool only_shows_damage = false;
  bool resets_stat_first = false;
  bool can_be_zero = false;
  bool limited_to_stat = false;
  bool ignores_damage_cap = false;
  bool castable_in_battle = true;  // from a spell list
  bool transforms_enemy = false;
  bool ends_battle = false;
  bool bars_every_enemy_slot = false;
  bool bars_every_hero_slot = false;
  bool chains_only_on_hit = false;
  bool picks_own_target = false;  // as a chained attack: at random, or by a preference
  bool stores_target = false;
  bool forgets_stored_targets = false;
  bool has_delay = false;
  bool is_nonblocking = false;  // the attacker acts again during the delay
};

// The weapon's slot, then four of armour.
using Slots = std::bitset<5>;

struct Item {
  std::string name;
  Slots slots;  // where it can be worn
  int weapon_attack = -1;
  Stats bonuses{};
  int battle_attack = -1;
  std::bitset<60> wearers;  // by hero id. Those of later heroes are not read.

  bool is_weapon() const { return slots[0]; }
};

struct Game {
  int format_version = 0;
  int max_level = 99;
  int level_cap = 99;  // of levels from experience. A script can raise it to max_level.
  int damage_cap = 0;  // 0 for no cap, as in stat_caps
  Stats stat_caps{};
  int element_count = 0;
  bool zero_damage_when_immune = false;
  bool ignores_extra_hits = false;
  bool floors_stats_at_zero = false;
  bool has_level_up_bug = false;  // each level gained adds the equipment's bonuses for good
  std::vector<Hero> heroes;
  std::vector<Enemy> enemies;
  std::vector<Attack> attacks;
  std::vector<Item> items;
  std::vector<std::string> warnings;  // signs of damage that the OHRRPGCE would overlook
};

// Throws an InputError for lumps that are no game, or a damaged or too old one.
Game read_game(const Lumps& lumps);

// Reads a .rpg file or a .rpgdir folder. An InputError has `path` as its place.
Game load_game(const std::filesystem::path& path, const Files& files = disk());

}  // namespace truehit::ohr
