#include "tools/import/kancolle/log/battle.h"

namespace truehit::kancolle {

void look_up_ship(LoggedShip& ship, const GameData& data) {
  const auto known = data.master.ships.find(ship.id);
  if (known != data.master.ships.end()) ship.master = &known->second;
  const auto enemy = data.tables.enemies.find(ship.id);
  if (!is_enemy_id(ship.id) || enemy == data.tables.enemies.end()) return;
  ship.luck = enemy->second.luck;
  if (const std::optional<int> bare = enemy->second.evasion) {
    ship.evasion = std::clamp(*bare + gear_total(ship.gear, &MasterItem::evasion), 0, kMostStat);
  }
}

void add_item(LoggedShip& ship, int id, int stars, const Master& master) {
  const auto known = master.items.find(id);
  if (known == master.items.end()) {
    ship.unknown_item = std::to_string(id);
  } else {
    ship.gear.push_back({{.id = id, .stars = stars}, &known->second});
  }
}

std::optional<double> percent_left(int left, int full) {
  if (full <= 0) return std::nullopt;
  return std::min(100.0, 100.0 * left / full);
}

}  // namespace truehit::kancolle
