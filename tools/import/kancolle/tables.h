// The community's tables (the folder `wiki` of kcwiki/kancolle-data): what the master data lacks.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/text/files.h"

namespace truehit::kancolle {

struct EnemyItem {
  std::string name;       // in English; empty if the table does not know what the slot holds
  std::optional<int> id;  // in today's master data; empty if enemyEquipment.json lacks the name
  std::optional<int> planes;
};

// A stat is empty if it is unknown. Stats leave out gear, and the tables have no level.
struct TableEnemy {
  std::string name;           // in English: "Destroyer I-Class Elite"
  std::string japanese_name;  // with its grade, and shared by an enemy's variants
  std::optional<int> hp;
  std::optional<int> firepower;
  std::optional<int> torpedo;
  std::optional<int> armour;
  std::optional<int> evasion;
  std::optional<int> luck;
  std::optional<bool> attacks_at_night;        // said of some carriers
  std::optional<std::vector<EnemyItem>> gear;  // without the empty slots
};

struct TableShip {
  std::string name;                  // in English
  std::optional<int> first_evasion;  // at level 1
  std::optional<int> last_evasion;   // at level 99

  // Without gear. It goes on growing past level 99.
  std::optional<int> evasion_at(int level) const;
};

// Each map goes by the id in the master data.
struct Tables {
  std::map<int, TableEnemy> enemies;
  std::map<int, TableShip> ships;
  std::map<int, std::string> item_names;  // in English, of both sides' gear
};

// Reads enemy.json, and enemyEquipment.json, ship.json and equipment.json if they are there, from
// `folder` or its subfolder `wiki`. Throws an InputError that names the place.
Tables read_tables(const std::filesystem::path& folder, const Loader& loader);

// Enemy gear was numbered from 501 until 2022, and is now numbered from 1501.
constexpr int current_enemy_item_id(int id) {
  return id < 1500 ? id + 1000 : id;
}

}  // namespace truehit::kancolle
