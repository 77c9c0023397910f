#include "tests/import/kancolle_battle.h"

#include <fmt/format.h>

#include "engine/text/json_writer.h"
#include "tests/import/imported.h"
#include "tests/support/memory_files.h"

namespace truehit::test {
namespace {

constexpr const char* kBattleMaster = R"json({"api_mst_ship": [
  {"api_id": 1, "api_name": "駆逐", "api_stype": 2, "api_slot_num": 3, "api_maxeq": [0, 2, 0, 0, 0],
   "api_houg": [10, 50], "api_raig": [20, 80], "api_luck": [16, 60], "api_souk": [9, 45], "api_taik": [31, 49]},
  {"api_id": 2, "api_name": "Flattop", "api_stype": 7, "api_slot_num": 4,
   "api_houg": [0, 30], "api_raig": [0, 0], "api_luck": [9, 50], "api_souk": [9, 60], "api_taik": [50, 55]},
  {"api_id": 3, "api_name": "Sub", "api_stype": 13,
   "api_houg": [1, 9], "api_raig": [9, 60], "api_luck": [9, 50], "api_souk": [1, 18], "api_taik": [14, 22]},
  {"api_id": 4, "api_name": "Newcomer", "api_stype": 3,
   "api_houg": [9, 60], "api_raig": [9, 70], "api_luck": [9, 50], "api_souk": [9, 60], "api_taik": [44, 60]},
  {"api_id": 5, "api_name": "Gunned", "api_stype": 18,
   "api_houg": [10, 40], "api_raig": [0, 0], "api_luck": [9, 50], "api_souk": [9, 70], "api_taik": [70, 90]},
  {"api_id": 1501, "api_name": "イ級", "api_yomi": "-", "api_stype": 2},
  {"api_id": 1502, "api_name": "イ級", "api_yomi": "elite", "api_stype": 2},
  {"api_id": 1503, "api_name": "姫", "api_stype": 9, "api_soku": 5},
  {"api_id": 1504, "api_name": "港", "api_stype": 10, "api_soku": 0},
  {"api_id": 1505, "api_name": "PT小鬼群", "api_stype": 2},
  {"api_id": 1506, "api_name": "ヲ級", "api_stype": 11},
  {"api_id": 1507, "api_name": "ヌ級", "api_stype": 7}],
  "api_mst_slotitem": [
  {"api_id": 1, "api_name": "砲(改)", "api_type": [1, 1, 1, 1], "api_houg": 3, "api_souk": 1, "api_houk": 2},
  {"api_id": 2, "api_name": "Torpedo", "api_type": [2, 3, 5, 5], "api_raig": 10},
  {"api_id": 3, "api_name": "Bulge", "api_type": [6, 19, 27, 23], "api_souk": 7, "api_houk": -2},
  {"api_id": 4, "api_name": "Mk+2", "api_type": [1, 1, 1, 1], "api_houg": 5},
  {"api_id": 5, "api_name": "Night fighter", "api_type": [3, 5, 6, 45]},
  {"api_id": 6, "api_name": "Crew", "api_type": [6, 13, 23, 14]},
  {"api_id": 102, "api_name": "Recon", "api_type": [5, 7, 10, 50], "api_houm": 1, "api_saku": 3},
  {"api_id": 1501, "api_name": "Fang", "api_type": [1, 1, 1, 1], "api_houg": 2, "api_houk": 1},
  {"api_id": 1502, "api_name": "Tooth", "api_type": [2, 3, 5, 5], "api_raig": 6}]})json";

constexpr const char* kBattleEnemies = R"({
  "Scout": {"_api_id": 1501, "_id": 7, "_hp": 20, "_firepower": 5, "_torpedo": 15, "_armor": 6, "_evasion": 14, "_luck": 1,
    "_equipment": [{"equipment": "Old Fang", "size": 0}, {"equipment": false, "size": 0}, {"equipment": "Tooth"}]},
  "Scout Elite": {"_api_id": 1502, "_hp": 30, "_firepower": 15, "_torpedo": false, "_armor": 12, "_evasion": 30, "_luck": 10,
    "_equipment": {}},
  "Princess": {"_api_id": 1503, "_hp": 400, "_firepower": 150, "_torpedo": 0, "_armor": 180, "_evasion": null,
    "_equipment": [{"equipment": "Old Fang"}]},
  "Harbour": {"_api_id": 1504, "_hp": 300, "_firepower": 90, "_torpedo": 0, "_armor": 120, "_evasion": 1, "_luck": 1,
    "_equipment": [{"equipment": null}]},
  "Big Deck": {"_api_id": 1506, "_hp": 90, "_firepower": 20, "_torpedo": 0, "_armor": 70, "_evasion": 40, "_luck": 9,
    "_equipment": []},
  "Small Deck": {"_api_id": 1507, "_hp": 70, "_firepower": 15, "_torpedo": 0, "_armor": 30, "_evasion": 9, "_luck": 9,
    "_night_bombing": false, "_equipment": []}})";

constexpr const char* kBattleShips = R"({
  "Destroyer": {"_api_id": 1, "_id": 2, "_evasion": 40, "_evasion_max": 89},
  "Flattop": {"_api_id": 2, "_evasion": 30, "_evasion_max": 60},
  "Sub": {"_api_id": 3, "_evasion": 10, "_evasion_max": 40},
  "Newcomer": {"_api_id": 4, "_evasion": 30, "_evasion_max": null},
  "Gunned": {"_api_id": 5, "_evasion": 30, "_evasion_max": 60},
  "Not yet in the game": {"_api_id": false}})";

}  // namespace

ImportedScenario import_battle(std::string_view deck, const kancolle::ImportRequest& request) {
  const MemoryFiles files(
      {{"data/wiki/enemy.json", kBattleEnemies},
       {"data/wiki/enemyEquipment.json", R"({"Old Fang": {"_id": 501}, "Tooth": {"_id": 1502}})"},
       {"data/wiki/ship.json", kBattleShips},
       {"data/wiki/equipment.json", R"({"Improved Gun": {"_id": 1}})"}});
  return kancolle::battle_of(kancolle::read_deck("deck", deck, kancolle::DeckUse::kBattle),
                             kancolle::read_master("master", kBattleMaster),
                             kancolle::read_tables("data", {.files = &files}), request);
}

std::string battle_error(std::string_view deck, const kancolle::ImportRequest& request) {
  try {
    import_battle(deck, request);
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

std::string ship_field(const ImportedScenario& scenario, std::size_t index, std::string_view side,
                       std::size_t place, std::string_view field) {
  const JsonDocument ships("ships", input_of(scenario, index, fmt::format("{}.ships", side)));
  const std::optional<JsonValue> value = ships.root().elements().at(place - 1).find(field);
  return value ? json_text(*value) : "";
}

std::string ship_gear(const ImportedScenario& scenario, std::size_t index, std::string_view side,
                      std::size_t place) {
  const JsonDocument gear("gear", ship_field(scenario, index, side, place, "gear"));
  std::string ids;
  for (const JsonValue item : gear.root().elements()) {
    ids += fmt::format("{}{}", ids.empty() ? "" : " ", item.at("id").text());
    if (item.at("stars").number() > 0) ids += fmt::format("+{}", item.at("stars").text());
  }
  return ids;
}

}  // namespace truehit::test
