// The sample battle has a cruiser's double attack, an enemy's miss, a destroyer's torpedo cut-in
// and a carrier's cut-in. Each test changes it a little.
#include <set>

#include "tests/import/battle_logs.h"
#include "tests/support/catch.h"
#include "tests/support/gzipped.h"

namespace truehit::test {
namespace {

// `changes` maps JSON pointers to new values. Those that start with a key are in the night's reply.
std::string battle_with(const std::string& changes) {
  nlohmann::json battle = sample_battle();
  const auto parsed = nlohmann::json::parse('{' + changes + '}');
  for (const auto& change : parsed.items()) {
    const std::string& key = change.key();
    battle[nlohmann::json::json_pointer(key[0] == '/' ? key : "/packet/1/" + key)] = change.value();
  }
  return battle.dump();
}

ImportedStrikes import_battle(const std::string& changes = {}) {
  return import_texts({battle_with(changes)});
}

}  // namespace

TEST_CASE("each strike of a poi battle is a row with the night rules' inputs") {
  const ImportedStrikes log = import_battle();
  CHECK(log.errors.empty());
  const std::map<std::string, std::string> expected{
      {"map", "W2-3 W2-3 W2-3 W2-3 W2-3 W2-3"},
      {"side", "player player enemy player player player"},
      {"attack", "double_attack double_attack normal torpedo torpedo carrier"},
      {"flag", "1 1 0 1 2 1"},
      {"damage", "160 155 0 7 335 90"},
      {"covered", "1 1 0 0 0 0"},
      {"target.hp", "38 0 32 80 73 24"},
      {"seen", "large large miss small critical large"},
      {"hit", "1 1 0 1 1 1"},
      {"critical", "0 0 0 0 1 0"},
      {"contact", "1 1 0 1 1 1"},
      {"star_shell", "1 1 0 1 1 1"},
      {"searchlight", "1 1 0 1 1 1"},
      {"enemy.star_shell", "0 0 1 0 0 0"},
      {"enemy.searchlight", "0 0 1 0 0 0"},
      {"battle.night_only", "0 0 0 0 0 0"},
      {"battle.combined", "0 0 0 0 0 0"},
      {"attacker.type", "CA CA CA DD DD CV"},
      {"attacker.flagship", "1 1 1 0 0 0"},
      {"attacker.level", "85 85 1 98 98 90"},
      {"attacker.luck", "12 12 20 40 40 12"},
      {"attacker.morale", "53 53 - 40 40 49"},
      {"attacker.hp_percent", "75 75 100 100 100 100"},
      {"attacker.ammo", "40 40 - 80 80 80"},
      {"attacker.firepower", "98 98 76 60 60 50"},  // the enemy's 60, and two guns of 8
      {"attacker.torpedo", "76 76 45 114 114 0"},
      {"target.formation",
       "double_line double_line line_ahead double_line double_line double_line"},
      {"target.evasion", "40 40 88 50 50 15"},
      {"target.luck", "18 18 40 20 20 2"},
      {"target.fuel", "- - 80 - - -"},
      {"target.armour", "20 20 50 70 70 8"},
      {"target.protected", "0 0 1 0 0 0"},
      {"target.searchlight", "0 0 1 0 0 0"},
      {"left_out", "- - - - - carrier"}};
  for (const auto& column : expected) {
    CAPTURE(column.first);
    CHECK(log.column(column.first) == column.second);
  }
  const auto gear = nlohmann::json::parse(log.rows.at(3).at("attacker.gear"));
  CHECK(gear.front().dump() == R"({"accuracy":1,"id":2,"los":0,"stars":6,"type":5})");
  CHECK(gear.back().at("id") == 129);  // the extra slot
  CHECK(import_texts({gzipped(sample_text("poi-battle.txt"))}).csv == log.csv);
}

TEST_CASE("a damage is small up to the largest scratch, and large above it") {
  for (const int hp : {1, 7, 8, 22, 50, 72, 80}) {
    int largest = 0;
    for (int roll = 0; roll < hp; ++roll) largest = std::max(largest, (6 * hp + 8 * roll) / 100);
    for (const int damage : {largest, largest + 1}) {
      const ImportedStrikes log =
          import_battle(R"("api_e_nowhps/1": )" + std::to_string(hp) +
                        R"(, "api_hougeki/api_damage/0/0": )" + std::to_string(damage));
      CAPTURE(hp, damage);
      CHECK(log.rows.at(0).at("seen") == (damage == largest ? "small" : "large"));
    }
  }
}

TEST_CASE("what a poi battle holds reaches its column") {
  const auto [changes, heading, cells] = GENERATE(table<std::string, std::string, std::string>({
      {R"("poi_path": "/api_req_battle_midnight/sp_midnight")", "battle.night_only", "1 1 1 1 1 1"},
      {R"("/map/0": 47)", "event", "1 1 1 1 1 1"},
      {R"("api_touch_plane/0": 904)", "contact", "3 3 0 3 3 3"},
      {R"("api_flare_pos": [-1, 2])", "star_shell", "0 0 1 0 0 0"},
      {R"("api_f_nowhps/1": 1)", "searchlight", "0 0 0 0 0 0"},
      {R"("api_f_nowhps/1": 2)", "searchlight", "1 1 0 1 1 1"},
      {R"("api_escape_idx": [2])", "searchlight", "0 0 0 0 0 0"},
      {R"("api_eSlot/2/1": 902)", "searchlight", "1 1 1 1 1 1"},
      {R"("api_eSlot/0/2": 1901)", "target.evasion", "40 40 88 57 57 15"},
      {R"("api_eSlot/0/2": 901)", "target.armour", "20 20 50 72 72 8"},
      {R"("/fleet/main/1/poi_slot/3": {"api_slotitem_id": 902, "api_level": 3})", "target.armour",
       "20 20 50.6 70 70 8"},
      {R"("/fleet/main/1/poi_slot/3": {"api_slotitem_id": 901})", "target.radar_and_lookout",
       "0 0 1 0 0 0"},
      {R"("/packet/0/api_f_nowhps/1": 8)", "target.protected", "0 0 0 0 0 0"},
      {R"("/packet/0/api_f_nowhps/1": 9)", "target.protected", "0 0 1 0 0 0"},
      {R"("api_hougeki/api_sp_list/0": 200)", "after_zuiun", "0 0 0 1 1 1"},
      {R"("api_hougeki/api_sp_list": [11, 2, 10, 4])", "attack",
       "gtr gtr mixed_torpedo tdl tdl mixed_gun"},
      {R"("api_formation": [6, 14])", "attacker.formation",
       "vanguard_top vanguard_top cf4 vanguard_bottom vanguard_bottom vanguard_bottom"},
      {R"("api_n_support_info": {"api_support_hourai": {"api_damage": [10.1, 0, 99, 0, 0, 0, 0]}})",
       "target.hp", "38 0 32 70 63 0"},
      {R"("api_n_support_info": {"api_support_airatack": {"api_stage3": {"api_edam": [0, 8]}}})",
       "target.hp", "30 0 32 80 73 24"},
      {R"("api_friendly_battle": {"api_hougeki": {"api_at_eflag": [0, 1], "api_at_list": [0, 0],
          "api_sp_list": [0, 0], "api_df_list": [[0], [1]], "api_cl_list": [[1], [1]],
          "api_damage": [[30], [20]]}})",
       "target.hp", "38 0 32 50 43 24"},
      {R"("/packet/0/api_formation": [3, 3], "api_formation": null)", "target.formation",
       "diamond diamond diamond diamond diamond diamond"},
      {R"("api_hougeki": null)", "flag", ""},
      {R"("api_hougeki": {"api_at_list": null})", "flag", ""},
  }));
  const ImportedStrikes log = import_battle(changes);
  CAPTURE(changes);
  CHECK(log.errors.empty());
  CHECK(log.column(heading) == cells);
}

TEST_CASE("place 6 is an escort's flagship, or else the seventh ship of a fleet") {
  const std::string destroyer = sample_battle()["fleet"]["main"][1].dump();
  const std::string attack = R"("api_hougeki/api_at_list/2": 6, )";
  const ImportedStrikes combined = import_battle(
      attack + R"("/fleet/type": 1, "api_f_nowhps_combined": [1], "api_f_maxhps_combined": [2],
                  "/fleet/escort": [)" +
      destroyer + "]");
  CHECK(combined.column("attacker.position") == "1 1 1 7 7 3");
  CHECK(combined.column("attacker.flagship") == "1 1 1 1 1 0");
  CHECK(combined.column("attacker.hp_percent") == "75 75 100 50 50 100");
  CHECK(combined.column("battle.combined") == "1 1 1 1 1 1");
  CHECK(combined.column("searchlight") == "0 0 0 0 0 0");  // the main fleet's does not fight

  const ImportedStrikes seven = import_battle(
      attack + R"("api_f_nowhps/6": 16, "api_f_maxhps/6": 32, "/packet/0/api_f_nowhps/6": 32,
                  "/fleet/main/6": )" +
      destroyer);
  CHECK(seven.column("attacker.position") == "1 1 1 7 7 3");
  CHECK(seven.column("attacker.flagship") == "1 1 1 0 0 0");
  CHECK(seven.column("battle.combined") == "0 0 0 0 0 0");
}

TEST_CASE("a strike that the rules do not cover is counted under its reason") {
  const auto [changes, reasons, note] = GENERATE(table<std::string, std::string, std::string>({
      {R"("/type": "Pratice")", "exercise exercise exercise exercise exercise exercise",
       "6 exercise"},
      {R"("api_hougeki/api_sp_list/0": 100)", "fleet_attack fleet_attack - - - carrier",
       "2 fleet_attack"},
      {R"("api_hougeki/api_sp_list/3": 0)", "- - - - - carrier", "1 carrier"},
      {R"("api_hougeki/api_df_list/1/0": 2)", "- - - - - carrier", "1 carrier"},
      {R"("api_ship_ke/0": 1505)", "- - submarine submarine submarine carrier", "3 submarine"},
      {R"("api_ship_ke/1": 1901)", "installation installation - - - carrier", "2 installation"},
      {R"("api_ship_ke/1": 1637)", "pt_imp pt_imp - - - carrier", "2 pt_imp"},
      {R"("api_hougeki/api_sp_list/1": 15)", "- - unknown_attack - - carrier", "(15)"},
      {R"("api_ship_ke/1": 2999)", "unknown_ship unknown_ship - - - carrier", "(2999)"},
      {R"("api_ship_ke/1": 1504)", "unknown_enemy_stats unknown_enemy_stats - - - carrier",
       "(1504)"},
      {R"("api_eSlot/1/2": 999)", "unknown_gear unknown_gear - - - carrier", "(1999)"},
      {R"("api_touch_plane/1": 999)", "- - unknown_gear - - carrier", "(1999)"},
      {R"("/fleet/main/1/poi_slot/3": {"api_slotitem_id": 903}, "api_hougeki/api_damage/1/0": 40,
          "api_hougeki/api_cl_list/1/0": 1)",
       "- - - repair_crew repair_crew carrier", "2 repair_crew"},
  }));
  const ImportedStrikes log = import_battle(changes);
  CAPTURE(changes, log.errors);
  CHECK(log.column("left_out") == reasons);
  CHECK_THAT(log.notes, ContainsSubstring(note));
}

TEST_CASE("what a log cannot tell is noted") {
  CHECK_THAT(import_battle(R"("/map/0": 47)").notes,
             ContainsSubstring("no event bonus for 5 strikes"));
  CHECK_THAT(import_battle(R"("api_formation/0": 12)").notes,
             ContainsSubstring("1 strike (mod_formation.evasion.cf2)"));
  CHECK_THAT(import_battle(R"("poi_path": "/battle")").notes,
             ContainsSubstring("1 battle without a night"));
  CHECK_THAT(import_battle(R"("poi_path": "/ec_night_to_day")").notes,
             ContainsSubstring("1 night-to-day battle"));
}

TEST_CASE("a battle counts once, but an equal one at another time counts again") {
  const std::string battle = battle_with("");
  const ImportedStrikes twice = import_texts({battle, gzipped(sample_text("poi-battle.txt"))});
  CHECK(twice.summary.kept == 5);
  CHECK_THAT(twice.notes, ContainsSubstring("6 duplicate"));

  const ImportedStrikes later = import_texts({battle, battle_with(R"("/time": 5)")});
  CHECK(later.summary.kept == 10);
  CHECK(later.summary.look_alikes.count == 0);

  const std::string hit = R"("api_hougeki/api_damage/2/0": 70)";
  const ImportedStrikes alike =
      import_texts({battle_with(hit), battle_with(hit + R"(, "/time": 5)")});
  CHECK(alike.summary.kept == 10);
  CHECK_THAT(alike.notes, ContainsSubstring("Kept 1 battle with the same strikes"));
}

TEST_CASE("a damaged poi battle gets an error with its place, and gives no rows") {
  const auto [changes, message] = GENERATE(table<std::string, std::string>({
      {R"("/version": "2.0")", "version 2.0, which numbers ships otherwise"},
      {R"("/fleet/main/0/api_lv": 0)", "fleet.main[0].api_lv: expected a number from 1 to 999"},
      {R"("api_formation/0": 8)", "api_formation[0]: expected a formation"},
      {R"("api_e_nowhps": [80])", "api_e_nowhps: expected a list of 2 or more"},
      {R"("api_hougeki/api_at_list/3": 4)", "api_at_list[3]: the fleet has no ship in this place"},
      {R"("api_hougeki/api_cl_list/2": [1])", "api_cl_list[2]: this list differs in length"},
      {R"("api_hougeki/api_damage/2/1": -4)", "api_damage[2][1]: expected a number from 0"},
      {R"("api_eSlot/0/10": 501)", "api_eSlot[0]: expected at most 10 slots"},
      {R"("api_eParam": null)", "`api_eParam` is missing"},
  }));
  const ImportedStrikes log = import_battle(changes);
  CHECK_THAT(log.errors, ContainsSubstring(message));
  CHECK(log.csv.empty());
}

TEST_CASE("no error or row quotes a poi battle, wherever a name stands in it") {
  const std::string name = "Secret提督";
  const nlohmann::json battle = sample_battle();
  const nlohmann::json leaves = battle.flatten();
  std::set<std::string> pointers;
  for (const auto& leaf : leaves.items()) {
    for (std::string key = leaf.key(); !key.empty(); key.resize(key.rfind('/'))) {
      pointers.insert(key);
    }
  }
  std::vector<std::string> logs;
  for (const std::string& pointer : pointers) {
    nlohmann::json changed = battle;
    changed[nlohmann::json::json_pointer(pointer)] = name;
    logs.push_back(changed.dump());
  }
  const std::string named = battle_with(R"("/desc": "Secret提督")");
  const std::size_t at = named.find(name);
  for (std::size_t cut = at; cut <= at + name.size(); ++cut) logs.push_back(named.substr(0, cut));
  logs.push_back(std::string(named).erase(at - 1, 1));
  logs.push_back(std::string(named).insert(at + name.size(), "\xFF"));
  logs.emplace_back(R"({"packet": [], "Secret": 1, "Secret": 2})");

  const ImportedStrikes log = import_texts(logs);
  CHECK(log.summary.bad_files > logs.size() / 2);
  CHECK_THAT(log.errors, ContainsSubstring("cut off") && ContainsSubstring("corrupt"));
  CHECK_THAT(log.errors + log.notes + log.csv,
             !ContainsSubstring("Secret") && !ContainsSubstring("提"));
}

}  // namespace truehit::test
