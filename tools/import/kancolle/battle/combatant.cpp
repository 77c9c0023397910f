#include "tools/import/kancolle/battle/combatant.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "engine/text/strings.h"

namespace truehit::kancolle {
namespace {

struct GearStat {
  const char* field;
  int MasterItem::*stat;
};

constexpr std::array kGearStats{
    GearStat{"firepower", &MasterItem::firepower}, GearStat{"torpedo", &MasterItem::torpedo},
    GearStat{"armour", &MasterItem::armour}, GearStat{"evasion", &MasterItem::evasion}};

// From level 100 a ship is married. The steps are those of the fleethub planner.
std::optional<int> hp_at(int level, const ShipStats& stats) {
  if (level < 100 || !stats.hp || !stats.most_hp) return stats.hp;
  int bonus = 4;
  for (const int step : {30, 40, 50, 70, 90}) bonus += *stats.hp >= step ? 1 : 0;
  return std::min(*stats.hp + bonus, *stats.most_hp);
}

std::optional<int> plus(std::optional<int> stat, int more) {
  return stat ? std::optional(*stat + more) : std::nullopt;
}

Combatant start_combatant(Side side, int position, const MasterShip& master,
                          const ShipSetting& set) {
  return {
      .side = side,
      .position = position,
      .name = master.name,
      .master = &master,
      .type = set.type.value_or(std::string(is_covered(kind_of(master)) ? type_name(master) : "")),
      .numbers = set.numbers};
}

// Gives a field that is not set its `known` value, or else its `likely` one.
void settle(Combatant& ship, const std::string& field, std::optional<double> known,
            std::optional<int> likely = {}, const std::string& assumption = {}) {
  if (ship.numbers.contains(field)) return;
  if (known) {
    ship.numbers[field] = *known;
  } else if (likely) {
    ship.numbers[field] = *likely;
    if (std::ranges::count(ship.assumed, assumption) == 0) ship.assumed.push_back(assumption);
  } else {
    ship.unknown.push_back(field);
  }
}

// Unless its `hp` is set, a ship reaches the night as it began the battle, by default unhurt.
void settle_hp(Combatant& ship) {
  if (!ship.numbers.contains("max_hp")) return;
  const double full = ship.numbers.at("max_hp");
  const double start = ship.numbers.contains("start_hp") ? ship.numbers.at("start_hp") : full;
  const double hp = ship.numbers.emplace("hp", start).first->second;
  const auto refuse = [&](double most, std::string_view when, std::string_view field) {
    throw InputError(fmt::format("{} has {} HP when {}, and cannot have more.",
                                 printable(ship.label()), most, when),
                     "To change that, add " + ship_setting(ship.side, ship.position, field) + ".");
  };
  if (std::max(hp, start) > full) refuse(full, "it is unhurt", ".max_hp=N");
  if (hp > start) refuse(start, "the battle begins", ".start_hp=N");
}

// The gear that is set, or else the sortie's, or else the tables'.
std::optional<std::vector<DeckItem>> enemy_items(const DeckEnemy& listed, const TableEnemy& table,
                                                 const ShipSetting& set,
                                                 const Catalogue& catalogue) {
  std::vector<DeckItem> items;
  const auto add = [&](int id, std::optional<int> planes) {
    items.push_back({.slot = static_cast<int>(items.size()) + 1, .id = id, .planes = planes});
  };
  if (set.gear) {
    for (const std::string& typed : typed_parts(*set.gear, ',')) {
      if (is_none(typed)) continue;
      add(reading_setting("set", [&] { return find_item(catalogue, typed, true); }), {});
    }
  } else if (!listed.items.empty()) {
    for (const int id : listed.items) add(current_enemy_item_id(id), {});
  } else {
    if (!table.gear) return std::nullopt;
    for (const EnemyItem& item : *table.gear) {
      if (!item.id) return std::nullopt;
      add(*item.id, item.planes);
    }
  }
  return items;
}

}  // namespace

std::string Combatant::label() const {
  return fmt::format("{} {} {}", side == Side::kFleet ? "Ship" : "Enemy", position, name);
}

void Combatant::refit(std::vector<Gear> new_gear) {
  for (const auto& [field, stat] : kGearStats) {
    numbers.at(field) += gear_total(new_gear, stat) - gear_total(gear, stat);
  }
  numbers.at("armour") += armour_from_stars(new_gear) - armour_from_stars(gear);
  gear = std::move(new_gear);
}

Combatant player_ship(const DeckShip& held, const ShipSetting& set, const Catalogue& catalogue) {
  const std::string place = fmt::format("ship {}", held.position);
  const MasterShip& master = ship_with_id(catalogue.master, held.id, place);
  Combatant ship = start_combatant(Side::kFleet, held.position, master, set);
  for (const DeckItem& item : held.items) {
    ship.gear.push_back(gear_of(item, master, catalogue.master, place));
  }
  settle(ship, "level", held.level, kAssumedLevel, "level 99");
  const int level = static_cast<int>(ship.numbers.at("level"));

  const ShipStats stats = master.stats.value_or(ShipStats{});
  const auto if_known = [&](int stat) { return master.stats ? std::optional(stat) : std::nullopt; };
  const auto geared = [&](std::optional<int> bare, int MasterItem::*stat, int ribbons) {
    return plus(bare, gear_total(ship.gear, stat) + ribbons);
  };
  const auto table = catalogue.tables.ships.find(held.id);
  const std::optional<int> evasion =
      table == catalogue.tables.ships.end() ? std::nullopt : table->second.evasion_at(level);
  settle(ship, "luck", held.luck, if_known(stats.starting_luck), "starting luck");
  settle(ship, "max_hp", held.hp, hp_at(level, stats), "unmodernised HP");
  const std::string modernised = "full modernisation";
  settle(ship, "firepower", held.firepower,
         geared(if_known(stats.firepower), &MasterItem::firepower, held.ribbon_firepower),
         modernised);
  settle(ship, "torpedo", held.torpedo,
         geared(if_known(stats.torpedo), &MasterItem::torpedo, held.ribbon_torpedo), modernised);
  settle(ship, "armour", held.armour, geared(stats.armour, &MasterItem::armour, held.ribbon_armour),
         modernised);
  settle(ship, "evasion", held.evasion, geared(evasion, &MasterItem::evasion, held.ribbon_evasion),
         "evasion by level");
  if (held.evasion && held.level && level != *held.level && !set.numbers.contains("evasion")) {
    ship.assumed.push_back(fmt::format("the deck's evasion, which is for level {}", *held.level));
  }
  if (ship.numbers.contains("armour") && !set.numbers.contains("armour")) {
    ship.numbers["armour"] += armour_from_stars(ship.gear);
  }
  settle_hp(ship);
  ship.has_night_guns = stats.starting_firepower > 0;
  return ship;
}

Combatant enemy_ship(const DeckEnemy& listed, int position, const ShipSetting& set,
                     const Catalogue& catalogue) {
  const std::string place = fmt::format("enemy {}", position);
  const MasterShip& master = ship_with_id(catalogue.master, listed.id, place);
  Combatant ship = start_combatant(Side::kEnemy, position, master, set);
  ship.name = enemy_label(catalogue, listed.id);
  const auto found = catalogue.tables.enemies.find(listed.id);
  const TableEnemy table = found == catalogue.tables.enemies.end() ? TableEnemy{} : found->second;
  const std::optional<std::vector<DeckItem>> items = enemy_items(listed, table, set, catalogue);
  for (const DeckItem& item : items.value_or(std::vector<DeckItem>())) {
    ship.gear.push_back(gear_of(item, master, catalogue.master, place));
  }
  const auto geared = [&](std::optional<int> bare, int MasterItem::*stat) {
    return plus(bare, gear_total(ship.gear, stat));
  };
  settle(ship, "level", {}, 1, "level 1");
  settle(ship, "max_hp", table.hp);
  settle(ship, "firepower", geared(table.firepower, &MasterItem::firepower));
  settle(ship, "torpedo", geared(table.torpedo, &MasterItem::torpedo));
  settle(ship, "armour", geared(table.armour, &MasterItem::armour));
  settle(ship, "evasion", geared(table.evasion, &MasterItem::evasion));
  settle(ship, "luck", table.luck);
  if (!items) ship.unknown.emplace_back("gear");
  settle_hp(ship);
  ship.has_night_guns = table.attacks_at_night.value_or(table.firepower.value_or(1) > 0);
  return ship;
}

Members ship_record(const Combatant& ship, const std::vector<Field>& fields) {
  Members record{{"note", ship.name}, {"type", ship.type}};
  for (const Field& field : fields) {
    const auto number = ship.numbers.find(field.name);
    if (number == ship.numbers.end()) continue;
    if (field.type.kind == ScalarType::Kind::kBool) {
      record.push_back({field.name, number->second != 0});
    } else {
      // Gear can take a stat below 0, and sums of tenths leave dust in a double.
      const double value = std::max(number->second, field.type.bounds.low);
      record.push_back({field.name, std::round(value * 1e9) / 1e9});
    }
  }
  if (!ship.numbers.contains("planes_left") && std::ranges::any_of(ship.gear, is_night_seaplane)) {
    record.push_back({"planes_left", std::ranges::any_of(ship.gear, [](const Gear& item) {
                        return is_night_seaplane(item) && item.has_planes;
                      })});
  }
  record.push_back({"gear", gear_records(ship.gear)});
  return record;
}

}  // namespace truehit::kancolle
