// A ship in a battle, of either side, with the stats that the rule takes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/import/kancolle/battle/names.h"
#include "tools/import/kancolle/battle/ship_settings.h"
#include "tools/import/kancolle/gear.h"
#include "tools/import/kancolle/ship_kind.h"

namespace truehit::kancolle {

struct Combatant {
  Side side = Side::kFleet;
  int position = 0;  // in the deck or the list of enemies, from 1
  std::string name;
  const MasterShip* master = nullptr;
  std::string type;  // empty if the rule does not cover the ship
  std::vector<Gear> gear;
  ShipNumbers numbers;               // gear included
  std::vector<std::string> unknown;  // the fields that the rule needs and no source gives
  std::vector<std::string> assumed;  // such as "level 99"
  bool has_night_guns = false;       // of a carrier: it may attack without night planes

  // "Ship 4 北上改二", "Enemy 2 重巡ネ級 (Heavy Cruiser Ne-Class, 1594)".
  std::string label() const;

  // Replaces the gear, and moves the stats by the difference.
  void refit(std::vector<Gear> new_gear);
};

// What is set counts before what the deck or the tables give.
Combatant player_ship(const DeckShip& held, const ShipSetting& set, const Catalogue& catalogue);
Combatant enemy_ship(const DeckEnemy& listed, int position, const ShipSetting& set,
                     const Catalogue& catalogue);

// As the rule takes a ship. `fields` are the rule's.
Members ship_record(const Combatant& ship, const std::vector<Field>& fields);

}  // namespace truehit::kancolle
