// KanColle's master data, api_start2: what each ship and item id stands for.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace truehit::kancolle {

struct MasterItem {
  std::string name;
  int type = 0;  // its category
  int icon = 0;
  int firepower = 0;
  int torpedo = 0;
  int accuracy = 0;
  int los = 0;
};

struct ShipStats {
  int firepower = 0;  // fully modernised, as is the torpedo stat
  int torpedo = 0;
  int starting_luck = 0;
};

struct MasterShip {
  std::string name;
  int type = 0;
  std::optional<ShipStats> stats;  // an enemy has none
  std::vector<int> planes;         // how many each slot holds
};

struct Master {
  std::string name;  // of the file, for errors
  std::map<int, MasterShip> ships;
  std::map<int, MasterItem> items;
};

// `text` is the game's raw reply, or the JSON inside it. Throws an InputError that names the place.
Master read_master(std::string name, std::string text);

}  // namespace truehit::kancolle
