#include "tests/import/kancolle_battle.h"

#include <fmt/format.h>

#include "tests/import/imported.h"
#include "tests/support/catch.h"
#include "tests/support/memory_files.h"

namespace truehit::test {
namespace {

// A gun, a torpedo, and a bulge with 3 stars in the extra slot.
constexpr std::string_view kDestroyerDeck = R"({"f1": {"s1": {"id": 1, "lv": 50,
    "items": {"i1": {"id": 1}, "i2": {"id": 2, "rf": 4}, "i4": {"id": 3, "rf": 3}}}}})";

constexpr std::string_view kSortieDeck = R"({"f1": {"s1": {"id": 1}}, "s": {"a": 1, "i": 1, "c": [
    {"c": 2, "pf": 12, "ef": 1, "f1": {"s": [{"id": 1502}]}},
    {"c": 3, "f1": {"s": []}},
    {"c": 5, "f1": {"s": [{"id": 1501}]}, "f2": {"s": [{"id": 1502}, {"id": 1502}]}},
    {"c": 9, "pf": 6, "ef": "4", "f1": {"s": [{"id": 1501, "items": [{"id": 502}, {"id": 0}]},
                                              {"id": "1501", "items": []}, {"id": 0}]}}]}})";

// HP, firepower, torpedo, armour, evasion and luck.
std::string stats_of(const ImportedScenario& scenario, std::size_t index, std::string_view side,
                     std::size_t place) {
  std::string stats;
  for (const char* field : {"hp", "firepower", "torpedo", "armour", "evasion", "luck"}) {
    stats += fmt::format("{}{}", stats.empty() ? "" : " ",
                         ship_field(scenario, index, side, place, field));
  }
  return stats;
}

}  // namespace

TEST_CASE("a battle's ships follow from the deck, the master data and the tables") {
  const ImportedScenario scenario = import_battle(kDestroyerDeck, {.enemies = {"1501,1502"}});
  REQUIRE(checked_result(scenario).cases == 1);
  CHECK(scenario.cases[0].name == "as is");
  // Armour is 45 + 1 + 7 + 3 * 0.2, and evasion 40 + floor(49 * 50 / 99) + 2 - 2.
  CHECK(stats_of(scenario, 0, "fleet", 1) == "31 53 90 53.6 64 16");
  CHECK(ship_gear(scenario, 0, "fleet", 1) == "1 2+4 3+3");
  CHECK(stats_of(scenario, 0, "enemy", 1) == "20 7 21 6 15 1");
  CHECK(ship_gear(scenario, 0, "enemy", 1) == "1501 1502");
  CHECK(stats_of(scenario, 0, "enemy", 2) == "30 15 0 12 30 10");
  for (const char* assumed :
       {"fleet.formation=line_ahead", "battle.night_only=false", "unhurt", "level 1 for an enemy",
        "starting luck", "full modernisation", "bonuses"}) {
    CHECK_THAT(notes_of(scenario), ContainsSubstring(assumed));
  }
}

TEST_CASE("marriage, ribbons and displayed stats reach a battle") {
  const ImportedScenario scenario = import_battle(R"({"f1": {
      "s1": {"id": 1, "lv": 150, "spi": [{"fp": 1, "tp": 2, "ar": 3, "ev": 4}]},
      "s2": {"id": 2, "lv": 100},
      "s3": {"id": 1, "lv": 9, "hp": 33, "fp": 60, "tp": 70, "ar": 55, "ev": 99, "luck": 40,
             "spi": [{"ar": 3}], "items": {"i1": {"id": 1}, "i2": {"id": 3, "rf": 10}}}}})",
                                                  {.enemies = {"1501"}});
  // HP is 31 + 5, and evasion 40 + floor(49 * 150 / 99) + 4.
  CHECK(stats_of(scenario, 0, "fleet", 1) == "36 51 82 48 118 16");
  CHECK(ship_field(scenario, 0, "fleet", 2, "max_hp") ==
        "55");  // not 50 + 7, which is past her most
  CHECK(stats_of(scenario, 0, "fleet", 3) == "33 60 70 57 99 40");
  CHECK_THAT(notes_of(scenario), ContainsSubstring("Assumed for ships 1, 2: starting luck"));
}

TEST_CASE("an enemy goes by id, or by its name in either language") {
  const std::string expected =
      scenario_text(import_battle(kDestroyerDeck, {.enemies = {"1502,1501"}}));
  for (const char* typed :
       {"scout elite, Scout,", "イ級elite、１５０１", "イ級 Elite，1501", "ｲ級elite,1501"}) {
    CHECK(scenario_text(import_battle(kDestroyerDeck, {.enemies = {typed}})) == expected);
  }
  CHECK(scenario_text(import_battle(kDestroyerDeck, {.enemies = {"1502", "1501"}})) == expected);
}

TEST_CASE("a name is the same in any width, and with characters that look alike") {
  using kancolle::folded_name;
  CHECK(folded_name("ｦﾝ ﾄﾞﾗﾑ ﾊﾞﾙｼﾞ ﾎﾟｰﾗ ｳﾞｧ") == "ヲンドラムバルジポーラヴァ");
  CHECK(folded_name("ト\u3099ラム缶") == "ドラム缶");
  CHECK(folded_name("軽巡へ級") == folded_name("軽巡ヘ級"));
  CHECK(folded_name("駆逐二級") == folded_name("駆逐ニ級"));
  CHECK(folded_name("駆逐口級") == folded_name("駆逐ロ級"));
  CHECK(folded_name("Destroyer\u00A0I\u2011Class") == "destroyeri-class");
  CHECK(folded_name("ｱﾞ") != folded_name("ィ"));
}

TEST_CASE("an enemy's gear goes by its English name too") {
  const ImportedScenario scenario = import_battle(
      kDestroyerDeck, {.set = {"enemy.ships[1].gear=old fang, Tooth"}, .enemies = {"1502"}});
  CHECK(ship_gear(scenario, 0, "enemy", 1) == "1501 1502");
}

TEST_CASE("a ship that began the battle hurt is no better at nightfall") {
  kancolle::ImportRequest request{.set = {"fleet.ships[1].start_hp=5"}, .enemies = {"1501"}};
  const ImportedScenario scenario = import_battle(kDestroyerDeck, request);
  CHECK(checked_result(scenario).cases == 1);
  CHECK(ship_field(scenario, 0, "fleet", 1, "hp") == "5");
  request.set.emplace_back("fleet.ships[1].hp=6");
  CHECK_THAT(battle_error(kDestroyerDeck, request),
             ContainsSubstring("Ship 1 駆逐 has 5 HP when the battle begins"));
}

TEST_CASE("an armour or evasion of 0 in a deck is not known") {
  const ImportedScenario scenario = import_battle(
      R"({"f1": {"s1": {"id": 1, "lv": 99, "hp": 0, "ar": 0, "ev": 0}}})", {.enemies = {"1501"}});
  CHECK(stats_of(scenario, 0, "fleet", 1) == "31 50 80 45 89 16");
}

TEST_CASE("a figure that does not follow a change is pointed out") {
  const ImportedScenario scenario =
      import_battle(R"({"f1": {"s1": {"id": 1, "lv": 50, "ev": 70}}})",
                    {.set = {"fleet.ships[1].level=99", "fleet.ships[1].fit=4"},
                     .enemies = {"1501"},
                     .swaps = {"1:ix=2☆6"}});
  CHECK(ship_field(scenario, 0, "fleet", 1, "evasion") == "70");
  CHECK_THAT(notes_of(scenario), ContainsSubstring("evasion, which is for level 50"));
  CHECK(scenario.cases.at(1).name == "1:x=Torpedo+6");
  CHECK_THAT(scenario.cases[1].notes.at(0), ContainsSubstring("its gun fit stays as set"));
}

TEST_CASE("a cell of the sortie gives the enemies, their gear and both formations") {
  const ImportedScenario last = import_battle(kSortieDeck, {.enemies = {"sortie"}});
  CHECK(scenario_text(import_battle(kSortieDeck, {.enemies = {"Cell 9"}})) == scenario_text(last));
  CHECK(input_of(last, 0, "fleet.formation") == R"("vanguard")");
  CHECK(input_of(last, 0, "enemy.formation") == R"("echelon")");
  CHECK(stats_of(last, 0, "enemy", 1) == "20 5 21 6 14 1");
  CHECK(ship_gear(last, 0, "enemy", 2) == "1501 1502");
  const ImportedScenario first =
      import_battle(kSortieDeck, {.set = {"fleet.formation=diamond"}, .enemies = {"cell:2"}});
  CHECK(input_of(first, 0, "fleet.formation") == R"("diamond")");
  CHECK(ship_field(first, 0, "enemy", 1, "hp") == "30");

  const auto error = [](const char* cell) {
    return battle_error(kSortieDeck, {.enemies = {cell}});
  };
  CHECK_THAT(error("cell:2"), ContainsSubstring("fleet.formation is number 12"));
  CHECK_THAT(error("cell:5"), ContainsSubstring("combined") && ContainsSubstring("1502,1502"));
  CHECK_THAT(error("cell:J"), ContainsSubstring("cell:9 has 1501,1501"));
  CHECK_THAT(error("sortie,1501"), ContainsSubstring("a whole enemy fleet"));
}

TEST_CASE("a battle's notes give both formations and what was set") {
  CHECK_THAT(
      notes_of(import_battle(kSortieDeck, {.enemies = {"sortie"}})),
      ContainsSubstring("From the sortie: fleet.formation=vanguard enemy.formation=echelon") &&
          !ContainsSubstring("Set at import") && !ContainsSubstring("passed over"));
  const ImportedScenario scenario =
      import_battle(kSortieDeck, {.set = {"fleet.ships[1].hp=5", "fleet.formation=diamond"},
                                  .enemies = {"sortie"},
                                  .swaps = {"1:1=2"}});
  CHECK_THAT(notes_of(scenario),
             ContainsSubstring("Set at import: fleet.ships[1].hp=5 fleet.formation=diamond") &&
                 ContainsSubstring("From the sortie: enemy.formation=echelon") &&
                 ContainsSubstring("Gear also decides a ship's kind of attack"));
}

TEST_CASE("a last cell without enemies is not passed over in silence") {
  constexpr std::string_view kDeck = R"({"f1": {"s1": {"id": 1}},
      "s": {"c": [{"c": 2, "f1": {"s": [{"id": 1501}]}}, {"c": 7}]}})";
  const auto has_note = ContainsSubstring("ends at cell 7, which is passed over");
  CHECK_THAT(notes_of(import_battle(kDeck, {.enemies = {"sortie"}})), has_note);
  CHECK_THAT(notes_of(import_battle(kDeck, {.enemies = {"cell:2"}})), !has_note);
}

TEST_CASE("what only a battle uses cannot stop the import of attacks") {
  constexpr std::string_view kDeck = R"({"f1": {"s1": {"id": 1, "ev": "high"}}, "s": {"c": 7}})";
  CHECK(kancolle::read_deck("deck", kDeck).fleets.size() == 1);
  CHECK_THAT(battle_error(kDeck, {.enemies = {"1501"}}), ContainsSubstring("deck:1:"));
}

TEST_CASE("a carrier is a target, with a note on each case in which it could attack") {
  const ImportedScenario scenario =
      import_battle(R"({"f1": {"s1": {"id": 2}, "s2": {"id": 5}}})",
                    {.enemies = {"1506,1507"}, .swaps = {"1:1=Night fighter"}});
  CHECK(ship_field(scenario, 0, "fleet", 1, "type") == R"("CVL")");
  CHECK(ship_field(scenario, 0, "fleet", 2, "type") == R"("CVB")");
  REQUIRE(scenario.cases[0].notes.size() == 2);
  CHECK_THAT(scenario.cases[0].notes[0],
             ContainsSubstring("Ship 2 Gunned is a carrier that may attack"));
  CHECK_THAT(scenario.cases[0].notes[1], ContainsSubstring("Enemy 1 ヲ級"));
  CHECK_THAT(scenario.cases[1].notes.at(1),
             ContainsSubstring("Ship 1 Flattop is a carrier that may"));
  CHECK_THAT(notes_of(scenario), ContainsSubstring("1507) is a carrier: a target"));
}

TEST_CASE("every ship that the rule cannot take is named with what to set, and setting it works") {
  constexpr std::string_view kDeck =
      R"({"f1": {"s1": {"id": 3}, "s3": {"id": 4, "items": {"i1": {"id": 1}}}}})";
  kancolle::ImportRequest request{.enemies = {"1503,1504,1505"}};
  const std::string error = battle_error(kDeck, request);
  for (const char* part :
       {"Ship 1 Sub is a submarine", "fleet.ships[1]=none", "fleet.ships[3].evasion=N",
        "1503) has no evasion, no luck", "enemy.ships[1].luck=N", "which gives 1 evasion",
        "1504) is an installation", "enemy.ships[2].type=BB", "enemy.ships[2].gear=ID,ID",
        "(1505) is a PT imp", "enemy.ships[3].max_hp=N"}) {
    CHECK_THAT(error, ContainsSubstring(part));
  }

  request.set = {
      "fleet.ships[1]=none",           "fleet.ships[3].evasion=70", "enemy.ships[*].luck=8",
      "enemy.ships[1].evasion=40",     "enemy.ships[1].hp=90",      "enemy.ships[2].type=bb",
      "enemy.ships[2].gear=Tooth,501", "enemy.ships[2].luck=3",     "enemy.ships[3]=none"};
  request.swaps = {"3:1=none"};
  const ImportedScenario scenario = import_battle(kDeck, request);
  CHECK(checked_result(scenario).cases == 2);
  CHECK(stats_of(scenario, 0, "fleet", 1) == "44 63 70 61 70 9");
  CHECK(stats_of(scenario, 1, "fleet", 1) == "44 60 70 60 68 9");
  CHECK(stats_of(scenario, 0, "enemy", 1) == "90 152 0 180 40 8");
  CHECK(ship_field(scenario, 0, "enemy", 1, "max_hp") == "400");
  CHECK(stats_of(scenario, 0, "enemy", 2) == "300 92 6 120 2 3");
  CHECK_THAT(scenario.cases[0].notes.at(0),
             ContainsSubstring("an installation, and counts here as"));
  for (const char* part :
       {"Ship 1 Sub is left out", "(1505) is left out", "Gun fit is not counted for ship 3"}) {
    CHECK_THAT(notes_of(scenario), ContainsSubstring(part));
  }
}

TEST_CASE("a level that is set moves the stats that follow from it") {
  const ImportedScenario scenario =
      import_battle(kDestroyerDeck, {.set = {"fleet.ships[1].level=110"}, .enemies = {"1501"}});
  CHECK(stats_of(scenario, 0, "fleet", 1) == "36 53 90 53.6 94 16");
}

TEST_CASE("one fleet of up to six fights") {
  constexpr std::string_view kDeck =
      R"({"f1": {"t": 1, "s1": {"id": 2}}, "f2": {"s1": {"id": 1}}})";
  CHECK_THAT(battle_error(kDeck, {.enemies = {"1501"}}), ContainsSubstring("add `fleet: 2`"));
  CHECK_THAT(battle_error(kDeck, {.enemies = {"1501"}, .fleet = 3}),
             ContainsSubstring("in fleet 3"));
  const ImportedScenario escort = import_battle(kDeck, {.enemies = {"1501"}, .fleet = 2});
  CHECK(ship_field(escort, 0, "fleet", 1, "type") == R"("DD")");
  CHECK_THAT(notes_of(escort), ContainsSubstring("half of a combined fleet"));
  CHECK_THAT(battle_error(kDestroyerDeck, {.enemies = std::vector<std::string>(7, "1501")}),
             ContainsSubstring("enemy.ships[7]=none"));
}

TEST_CASE("a swap adds a case whose stats follow from its gear") {
  const ImportedScenario scenario = import_battle(
      kDestroyerDeck,
      {.enemies = {"1501"},
       .swaps = {"1:1=2+6; 1:3 = torpedo★MAX;", "1:x=none", "1:4=砲（改）", "1:2=Mk+2",
                 "1:2=Mk+2+3", "1:1=improved gun", "1:1=Recon", "1:2=Recon; 1:x=6"}});
  CHECK(stats_of(scenario, 0, "fleet", 1) == "31 53 90 53.6 64 16");
  CHECK(scenario.cases.at(1).name == "1:1=Torpedo+6; 1:3=torpedo+10");
  CHECK(ship_gear(scenario, 1, "fleet", 1) == "2+6 2+4 2+10 3+3");
  CHECK(stats_of(scenario, 1, "fleet", 1) == "31 50 110 52.6 62 16");
  CHECK(scenario.cases[1].notes.at(0) ==
        "Ship 1 駆逐 gives up 砲(改); firepower 53 to 50; torpedo 90 to 110; armour 53.6 to 52.6; "
        "evasion 64 to 62.");
  CHECK(stats_of(scenario, 2, "fleet", 1) == "31 53 90 46 66 16");
  CHECK(ship_gear(scenario, 3, "fleet", 1) == "1 2+4 1");
  CHECK(ship_gear(scenario, 4, "fleet", 1) == "1 4 3+3");
  CHECK(ship_gear(scenario, 5, "fleet", 1) == "1 4+3 3+3");
  CHECK_THAT(scenario.cases.at(6).notes.at(0), ContainsSubstring("has this gear already"));
  // Only the second slot holds planes.
  CHECK(ship_field(scenario, 7, "fleet", 1, "planes_left") == "false");
  CHECK(ship_field(scenario, 8, "fleet", 1, "planes_left") == "true");
  for (const char* part :
       {"fleet.contact_possible=true", "Repair crews", "neither adds nor removes"}) {
    CHECK_THAT(notes_of(scenario), ContainsSubstring(part));
  }
}

TEST_CASE("a swap moves a deck's displayed stats by the difference") {
  const ImportedScenario scenario = import_battle(
      R"({"f1": {"s1": {"id": 1, "fp": 60, "tp": 70, "ar": 55, "ev": 1, "items": {"i1": {"id": 1}}}}})",
      {.enemies = {"1501"}, .swaps = {"1:1=2"}});
  CHECK(stats_of(scenario, 1, "fleet", 1) == "31 57 80 54 0 16");
}

TEST_CASE("each slip in asking for a battle says what to type") {
  using Row = std::tuple<kancolle::ImportRequest, std::string>;
  const auto enemy = [](const char* text) { return kancolle::ImportRequest{.enemies = {text}}; };
  const auto swap = [](std::vector<std::string> swaps) {
    return kancolle::ImportRequest{.enemies = {"1501"}, .swaps = std::move(swaps)};
  };
  const auto set = [](const char* text) {
    return kancolle::ImportRequest{.set = {text}, .enemies = {"1501"}};
  };
  for (const auto& [request, expected] :
       std::vector<Row>{{enemy("イ級"), "イ級 elite (Scout Elite, 1502): HP 30, armour 12"},
                        {enemy("deck"), "Small Deck, 1507"},
                        {enemy("Prinsess"), "Did you mean `Princess`?"},
                        {enemy("1501 1502"), "commas"},
                        {enemy("12"), "cell:12"},
                        {enemy("1999"), "enemy 1: master has no ship with the id 1999"},
                        {enemy(","), "expected ids or names"},
                        {enemy("sortie"), "no sortie"},
                        {swap({"1=2"}), "SHIP:SLOT=ITEM"},
                        {swap({"1:1=2, 1:2=2"}), "semicolon"},
                        {swap({"1:1=+3"}), "SHIP:SLOT=ITEM"},
                        {swap({"駆逐:1=2"}), "1 駆逐"},
                        {swap({"1:5=2"}), "It has 3 slots"},
                        {swap({"1:0=2"}), "counted from 1"},
                        {swap({"1:1=2+11"}), "at most 10 stars"},
                        {swap({"1:1=99"}), "no item with the id 99"},
                        {swap({"1:1=1501"}), "not a player's item"},
                        {swap({"1:1=torp"}), "Torpedo (2)"},
                        {swap({"1:4=1; 1:x=2"}), "1:x is changed twice"},
                        {swap({"1:1=2", "1:1=Torpedo"}), "given twice"},
                        {set("target.evasion=4"), "enemy.ships[1].evasion=VALUE"},
                        {set("fleet.morale=70"), "fleet.ships[1].morale=VALUE"},
                        {set("enemy.ships[0].hp=3"), "no ship 0"},
                        {set("enemy.ships.hp=3"), "a ship's place"},
                        {set("enemy.ships[1].armor=3"), "Did you mean `armour`?"},
                        {set("enemy.ships[1].luck=N"), "expected a whole number"},
                        {set("enemy.ships[1].luck=1,2"), "cannot be swept"},
                        {set("enemy.ships[1].hp=21"), "max_hp=N"},
                        {set("fleet.ships[1].fuel=60%"), "Write 60 for 60 out of 100, or 0.6 if"},
                        {set("enemy.ships[1].hp=50%"), "Work out how many points"},
                        {set("enemy.ships[*].armour=40%"), "Work out how many points"},
                        {set("enemy.ships[1].gear="), "or `none`"},
                        {set("enemy.ships[1].gear=74"), "74 is not an enemy's item"},
                        {set("Enemy.ships[1].hp=3"), "\"enemy.ships[1].hp=VALUE"},
                        {set("attacker.formation=diamond"), "fleet.formation=VALUE"},
                        {set("target.formation=diamond"), "enemy.formation=VALUE"},
                        {swap({"1:1=0"}), "not a player's item"},
                        {set("fleet.ships[1].gear=1"), "swap"},
                        {set("fleet.ships[*]=none"), "every ship of the fleet"}}) {
    CHECK_THAT(battle_error(kDestroyerDeck, request), ContainsSubstring(expected));
  }
}

TEST_CASE("a table that is missing or wrong is named") {
  const auto read = [](const char* path, const char* text) {
    const MemoryFiles files(std::map<std::string, std::string>{{path, text}});
    kancolle::read_tables("data", {.files = &files});
  };
  CHECK_THROWS_WITH(read("other", "{}"), ContainsSubstring("there is no such folder"));
  CHECK_THROWS_WITH(read("data", "{}"), ContainsSubstring("this is a file"));
  CHECK_THROWS_WITH(read("data/enemy.json", "[1]"), ContainsSubstring("`_api_id`"));
  CHECK_THROWS_WITH(read("data/enemy.json", R"({"A": {"_api_id": 1501, "_hp": 1.5}})"),
                    ContainsSubstring("data/enemy.json:1:32: A._hp"));
}

}  // namespace truehit::test
