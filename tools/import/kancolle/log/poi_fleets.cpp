#include "tools/import/kancolle/log/poi_fleets.h"

#include <string>
#include <utility>

namespace truehit::kancolle {
namespace {

constexpr std::size_t kMostShips = 7;   // in a striking force
constexpr std::size_t kMostSlots = 10;  // twice what any ship has

// Where a main fleet or its escort stands in poi's record and in the game's lists.
struct FleetPart {
  std::string_view poi_key;
  std::string suffix;  // of the game's keys
  std::size_t first_place;
};

std::vector<DiscreetValue> ships_of(DiscreetValue list) {
  std::vector<DiscreetValue> ships = list.elements();
  if (ships.size() > kMostShips) list.fail("expected at most 7 ships.");
  return ships;
}

std::vector<DiscreetValue> slots_of(DiscreetValue list) {
  std::vector<DiscreetValue> slots = list.elements();
  if (slots.size() > kMostSlots) list.fail("expected at most 10 slots.");
  return slots;
}

DiscreetValue entry(DiscreetValue list, std::size_t index) {
  return list.elements(index + 1)[index];
}

// The game gives "N/A" for an enemy that is out of reach.
int hp_in(DiscreetValue list, std::size_t index) {
  const DiscreetValue hp = entry(list, index);
  return hp.text() == "N/A" ? 0 : std::max(0, hp.whole(-kMostHp, kMostHp));
}

void take_place(Places& places, const FleetPart& part, std::size_t index, LoggedShip ship) {
  const std::size_t place = part.first_place + index;
  ship.position = static_cast<int>(place) + 1;
  ship.is_flagship = index == 0;
  places.resize(std::max(places.size(), place + 1));
  places[place] = std::move(ship);
}

LoggedShip player_ship(DiscreetValue json, const GameData& data) {
  // A stat is a pair: its value with gear, and its maximum without.
  const auto stat = [&](std::string_view key, int most) {
    return std::max(0, entry(json.at(key), 0).whole(-most, most));
  };
  LoggedShip ship{.id = json.at("api_ship_id").whole(1, kMostId),
                  .level = json.at("api_lv").whole(1, kMostStat),
                  .firepower = stat("api_karyoku", kMostPower),
                  .torpedo = stat("api_raisou", kMostPower),
                  .armour = stat("api_soukou", kMostPower),
                  .luck = stat("api_lucky", kMostStat),
                  .evasion = stat("api_kaihi", kMostStat),
                  .morale = json.at("api_cond").whole(0, kMostMorale)};
  std::vector<DiscreetValue> slots = slots_of(json.at("poi_slot"));
  if (const auto extra = json.find("poi_slot_ex")) slots.push_back(*extra);
  for (const DiscreetValue item : slots) {
    if (item.is_null()) continue;
    const auto stars = item.find("api_level");
    add_item(ship, item.at("api_slotitem_id").whole(1, kMostId),
             stars ? stars->whole(0, kMostStars) : 0, data.master);
  }
  look_up_ship(ship, data);
  if (ship.master != nullptr) {
    ship.fuel = percent_left(json.at("api_fuel").whole(0, kMostPower), ship.master->fuel);
    ship.ammo = percent_left(json.at("api_bull").whole(0, kMostPower), ship.master->ammo);
  }
  return ship;
}

// In an exercise this is another player's ship, whose gear has a player's ids.
LoggedShip enemy_ship(int id, const Replies& replies, const FleetPart& part, std::size_t index,
                      const GameData& data) {
  const auto of_ship = [&](const char* key) { return entry(replies.at(key + part.suffix), index); };
  LoggedShip ship{.id = id, .level = of_ship("api_ship_lv").whole(1, kMostStat)};
  for (const DiscreetValue slot : slots_of(of_ship("api_eSlot"))) {
    const int item = slot.whole(-1, kMostId);
    if (item <= 0) continue;
    add_item(ship, is_enemy_id(id) ? current_enemy_item_id(item) : item, 0, data.master);
  }
  // Firepower, torpedo, anti-air and armour, without gear.
  const std::vector<DiscreetValue> bare = of_ship("api_eParam").elements(4);
  const auto with_gear = [&](DiscreetValue value, int MasterItem::*stat) {
    return std::clamp(value.whole(0, kMostPower) + gear_total(ship.gear, stat), 0, kMostPower);
  };
  ship.firepower = with_gear(bare[0], &MasterItem::firepower);
  ship.torpedo = with_gear(bare[1], &MasterItem::torpedo);
  ship.armour = with_gear(bare[3], &MasterItem::armour);
  look_up_ship(ship, data);
  return ship;
}

std::vector<FleetPart> fleet_parts() {
  return {{"main", "", 0}, {"escort", "_combined", kFirstEscort - 1}};
}

}  // namespace

Places player_places(DiscreetValue fleet, const Replies& replies, const GameData& data) {
  Places places;
  for (const FleetPart& part : fleet_parts()) {
    if (part.first_place > 0 && !replies.night.find("api_f_nowhps_combined")) break;
    const std::vector<DiscreetValue> ships = ships_of(fleet.at(part.poi_key));
    for (std::size_t index = 0; index < ships.size(); ++index) {
      if (ships[index].is_null()) continue;
      LoggedShip ship = player_ship(ships[index], data);
      ship.hp = hp_in(replies.night.at("api_f_nowhps" + part.suffix), index);
      ship.max_hp = hp_in(replies.at("api_f_maxhps" + part.suffix), index);
      // A ship that began the battle heavily damaged can sink, unless it leads a fleet.
      const auto start = replies.first.find("api_f_nowhps" + part.suffix);
      ship.is_protected = index == 0 || 4 * (start ? hp_in(*start, index) : ship.hp) > ship.max_hp;
      take_place(places, part, index, std::move(ship));
    }
  }
  return places;
}

Places enemy_places(const Replies& replies, const GameData& data) {
  Places places;
  for (const FleetPart& part : fleet_parts()) {
    if (part.first_place > 0 && !replies.night.find("api_e_nowhps_combined")) break;
    const std::vector<DiscreetValue> ids = ships_of(replies.at("api_ship_ke" + part.suffix));
    for (std::size_t index = 0; index < ids.size(); ++index) {
      const int id = ids[index].whole(-1, kMostId);
      if (id <= 0) continue;
      LoggedShip ship = enemy_ship(id, replies, part, index, data);
      ship.hp = hp_in(replies.night.at("api_e_nowhps" + part.suffix), index);
      ship.max_hp = hp_in(replies.at("api_e_maxhps" + part.suffix), index);
      take_place(places, part, index, std::move(ship));
    }
  }
  return places;
}

}  // namespace truehit::kancolle
