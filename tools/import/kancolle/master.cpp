#include "tools/import/kancolle/master.h"

#include <limits>

#include "engine/text/json.h"
#include "engine/text/strings.h"
#include "tools/import/kancolle/deck.h"

namespace truehit::kancolle {
namespace {

int small_number(JsonValue json) {
  return whole_number_in(json, -9999, 9999);
}

int stat_or_zero(JsonValue object, std::string_view key) {
  const std::optional<JsonValue> value = object.find(key);
  return value ? small_number(*value) : 0;
}

int number_at(JsonValue list, std::size_t index) {
  const std::vector<JsonValue> elements = list.elements();
  if (index >= elements.size()) {
    list.fail("expected a list of at least " + std::to_string(index + 1) + " numbers.");
  }
  return small_number(elements[index]);
}

int master_id(JsonValue object) {
  return whole_number_in(object.at("api_id"), 0, std::numeric_limits<int>::max());
}

std::string master_name(JsonValue object) {
  return shortened(object.at("api_name").string(), 80);
}

MasterItem read_master_item(JsonValue json) {
  return {.name = master_name(json),
          .type = number_at(json.at("api_type"), 2),
          .icon = number_at(json.at("api_type"), 3),
          .firepower = stat_or_zero(json, "api_houg"),
          .torpedo = stat_or_zero(json, "api_raig"),
          .accuracy = stat_or_zero(json, "api_houm"),
          .los = stat_or_zero(json, "api_saku"),
          .armour = stat_or_zero(json, "api_souk"),
          .evasion = stat_or_zero(json, "api_houk")};
}

MasterShip read_master_ship(JsonValue json) {
  MasterShip ship{.name = master_name(json), .type = small_number(json.at("api_stype"))};
  // A stat is a pair: its starting value and its maximum.
  if (json.find("api_houg")) {
    ship.stats = {number_at(json.at("api_houg"), 1), number_at(json.at("api_raig"), 1),
                  number_at(json.at("api_luck"), 0), number_at(json.at("api_houg"), 0)};
    if (const auto armour = json.find("api_souk")) ship.stats->armour = number_at(*armour, 1);
    if (const auto hp = json.find("api_taik")) {
      ship.stats->hp = number_at(*hp, 0);
      ship.stats->most_hp = number_at(*hp, 1);
    }
  }
  if (const auto slots = json.find("api_slot_num")) ship.slots = small_number(*slots);
  ship.fuel = stat_or_zero(json, "api_fuel_max");
  ship.ammo = stat_or_zero(json, "api_bull_max");
  if (const auto speed = json.find("api_soku")) ship.is_on_land = small_number(*speed) == 0;
  // An enemy's grade stands where a player's ship has the reading of her name.
  if (const auto reading = json.find("api_yomi");
      reading && (reading->text() == "elite" || reading->text() == "flagship")) {
    ship.grade = reading->text();
  }
  if (const auto slots = json.find("api_maxeq")) {
    for (const JsonValue slot : slots->elements()) ship.planes.push_back(small_number(slot));
  }
  return ship;
}

}  // namespace

Master read_master(std::string name, std::string text) {
  // The prefix becomes spaces, so that an error's column stays right.
  if (trimmed(text).starts_with(kReplyPrefix)) {
    text.replace(text.find(kReplyPrefix), kReplyPrefix.size(), kReplyPrefix.size(), ' ');
  }
  const JsonDocument document(name, std::move(text));
  const JsonValue top = document.root().find("api_data").value_or(document.root());
  if (!top.find("api_mst_ship") || !top.find("api_mst_slotitem")) {
    top.fail("expected the game's api_start2 data, with `api_mst_ship` and `api_mst_slotitem`.");
  }
  Master master{.name = std::move(name)};
  for (const JsonValue ship : top.at("api_mst_ship").elements()) {
    master.ships[master_id(ship)] = read_master_ship(ship);
  }
  for (const JsonValue item : top.at("api_mst_slotitem").elements()) {
    master.items[master_id(item)] = read_master_item(item);
  }
  for (const auto& [id, item] : master.items) master.item_ids.emplace(folded_name(item.name), id);
  return master;
}

std::vector<int> items_named(const Master& master, std::string_view name) {
  std::vector<int> found;
  const auto [first, last] = master.item_ids.equal_range(folded_name(name));
  for (auto entry = first; entry != last; ++entry) found.push_back(entry->second);
  return found;
}

}  // namespace truehit::kancolle
