// KanColle's master data, api_start2: what each ship and item id stands for.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/text/files.h"
#include "tools/import/kancolle/folded_name.h"

namespace truehit::kancolle {

inline constexpr SizeLimit kMasterLimit{std::size_t{64} << 20, "master data"};

// Of ships and of items alike.
constexpr bool is_enemy_id(int id) {
  return id > 1500;
}

struct MasterItem {
  std::string name;
  int type = 0;  // its category
  int icon = 0;
  int firepower = 0;
  int torpedo = 0;
  int accuracy = 0;
  int los = 0;
  int armour = 0;
  int evasion = 0;
};

struct ShipStats {
  int firepower = 0;  // fully modernised, as is the torpedo stat
  int torpedo = 0;
  int starting_luck = 0;
  int starting_firepower = 0;
  std::optional<int> armour;   // fully modernised
  std::optional<int> hp;       // before marriage
  std::optional<int> most_hp;  // that marriage and modernisation can reach
};

struct MasterShip {
  std::string name;
  int type = 0;
  std::optional<ShipStats> stats;  // an enemy has none
  std::vector<int> planes;         // how many each slot holds
  std::optional<int> slots;        // without the extra one
  int fuel = 0;                    // when full, as is the ammunition; 0 for an enemy
  int ammo = 0;
  bool is_on_land = false;
  std::string grade;  // of an enemy: "elite", "flagship" or nothing
};

struct Master {
  std::string name;  // of the file, for errors
  std::map<int, MasterShip> ships;
  std::map<int, MasterItem> items;
  std::multimap<std::string, int> item_ids;  // by folded name
};

// `text` is the game's raw reply, or the JSON inside it. Throws an InputError that names the place.
Master read_master(std::string name, std::string text);

// The ids of all that have the name, in rising order: a few names are not unique.
std::vector<int> items_named(const Master& master, std::string_view name);

}  // namespace truehit::kancolle
