#include "tools/import/kancolle/import.h"

#include <fmt/format.h>

#include <random>

#include "tests/import/imported.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

constexpr std::string_view kMasterJson = R"({"api_mst_ship": [
  {"api_id": 1, "api_name": "駆逐", "api_stype": 2, "api_maxeq": [0, 2, 0, 0, 0],
   "api_houg": [10, 50], "api_raig": [20, 80], "api_luck": [16, 60]},
  {"api_id": 2, "api_name": "Sub", "api_stype": 13, "api_houg": [1, 2], "api_raig": [1, 2], "api_luck": [1, 2]},
  {"api_id": 3, "api_name": "Flattop", "api_stype": 7, "api_houg": [1, 2], "api_raig": [1, 2], "api_luck": [1, 2]},
  {"api_id": 4, "api_name": "Big", "api_stype": 9, "api_houg": [1, 2], "api_raig": [1, 2], "api_luck": [1, 2]},
  {"api_id": 1501, "api_name": "Foe", "api_stype": 2}],
  "api_mst_slotitem": [
  {"api_id": 1, "api_name": "Gun", "api_type": [1, 1, 1, 1], "api_houg": 3, "api_raig": 1, "api_houm": 2},
  {"api_id": 2, "api_name": "Shell", "api_type": [0, 0, 33, 27]},
  {"api_id": 3, "api_name": "Light", "api_type": [0, 0, 42, 24]},
  {"api_id": 4, "api_name": "Recon", "api_type": [5, 7, 10, 50], "api_houm": 2, "api_saku": 7}]})";

constexpr std::string_view kOneShip =
    R"({"f1":{"name":"a&b }","s1":{"id":1,"lv":100,"items":{"i1":{"id":1,"rf":4}}}}})";

ImportedScenario import_text(std::string_view deck,
                             const std::vector<std::string>& assignments = {},
                             std::string_view master = kMasterJson) {
  return kancolle::scenario_of(kancolle::read_deck("deck", deck),
                               kancolle::read_master("master", std::string(master)),
                               {.set = assignments});
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const unsigned char byte : text) encoded += fmt::format("%{:02X}", byte);
  return encoded;
}

}  // namespace

TEST_CASE("a ship's night attack follows from its deck and the master data") {
  const ImportedScenario scenario = import_text(kOneShip, {"target.evasion=30", "target.luck=8"});
  CHECK(scenario.cases.at(0).name == "1-1 駆逐");
  CHECK(input_of(scenario, 0, "attacker.firepower") == "53");
  CHECK(input_of(scenario, 0, "attacker.torpedo") == "81");
  CHECK(input_of(scenario, 0, "attacker.flagship") == "true");
  // Accuracy is floor(69 + 2 * 10 + 1.5 * 4 + 2 + 1.3 * 2) = 99, and evasion 30 + 4 + 5.
  CHECK_THAT(exact_of(solved(scenario).cases.at(0), "hit"), WithinAbs(0.61, 1e-12));

  const std::string notes = notes_of(scenario);
  for (const char* assumed : {"target.hp=80", "attacker.morale=49", "attacker.formation=line_ahead",
                              "starting luck", "full modernisation"}) {
    CHECK_THAT(notes, ContainsSubstring(assumed));
  }
  CHECK_THAT(notes, !ContainsSubstring("target.evasion"));
}

TEST_CASE("every dialect of a deck and of the master data gives one scenario") {
  const std::string plain(kOneShip);
  const std::string expected = scenario_text(import_text(plain));
  const std::string deck = GENERATE_COPY(
      as<std::string>{},
      R"({"f2":{"s1":{}},"version":"4","f3":null,"a1":{"items":{}},"f1":{"t":0,"s2":null,"s3":{"id":""},
          "s1":{"items":{"i2":{},"i3":{"id":0},"i4":null,"ix":{"rf":"4","id":"1","mas":7}},
                "luck":-1,"lv":"100","id":"1"}}})",
      "https://example.org/deckbuilder.html?predeck=" + plain + "&lang=en",
      "https://example.org/?lang=en&predeck=" + percent_encoded(plain) + "#top\n",
      "https://example.org/#import:" + percent_encoded(R"({"predeck":)" + plain + "}"));
  CHECK(scenario_text(import_text(deck)) == expected);
  const std::string raw = R"(svdata={"api_result":1,"api_data":)" + std::string(kMasterJson) + "}";
  CHECK(scenario_text(import_text(deck, {}, raw)) == expected);
}

TEST_CASE("displayed stats already hold the gear") {
  const ImportedScenario scenario = import_text(
      R"({"f1":{"s1":{"id":1,"lv":9,"luck":30,"fp":64,"tp":90,"items":{"i1":{"id":1}}},
                "s2":{"id":1,"lv":0,"spi":[{"kind":1,"fp":1,"tp":2}]}}})");
  CHECK(input_of(scenario, 0, "attacker.firepower") == "64");
  CHECK(input_of(scenario, 0, "attacker.torpedo") == "90");
  CHECK(scenario.cases[0].notes.empty());
  CHECK(input_of(scenario, 1, "attacker.torpedo") == "82");
  CHECK_THAT(scenario.cases[1].notes.at(0), ContainsSubstring("level 99"));
}

TEST_CASE("skipped ships are named, and still lend their night gear to their own fleet") {
  const ImportedScenario scenario = import_text(R"({"f1":{
      "s1":{"id":2,"items":{"i1":{"id":2},"i2":{"id":2}}}, "s2":{"id":3,"items":{"i1":{"id":3}}},
      "s3":{"id":1501}, "s7":{"id":1,"lv":70,"items":{"i1":{"id":4},"i2":{"id":4},"i4":{"id":2}}}},
      "f2":{"s1":{"id":4,"items":{"i1":{"id":1},"i2":{"id":4,"ac":0}}}}})");
  REQUIRE(solved(scenario).cases.size() == 2);
  CHECK(input_of(scenario, 0, "fleet.star_shells") == "2");
  CHECK(input_of(scenario, 0, "fleet.searchlight") == "true");
  CHECK(input_of(scenario, 0, "fleet.night_recons") == R"([{"accuracy":2,"los":7,"level":70}])");
  CHECK(input_of(scenario, 0, "attacker.flagship").empty());
  CHECK(input_of(scenario, 1, "fleet.searchlight") == "false");
  CHECK(input_of(scenario, 1, "fleet.night_recons") == "[]");
  CHECK(input_of(scenario, 1, "battle.combined").empty());
  for (const char* remark : {"1-1 Sub: the rule does not cover submarines",
                             "1-2 Flattop: the rule does not cover carriers",
                             "1-3 Foe: the master data has no stats", "2-1 Big: Gun fit is not"}) {
    CHECK_THAT(notes_of(scenario), ContainsSubstring(remark));
  }
}

TEST_CASE("a ship's formation follows its fleet and its place") {
  const ImportedScenario combined =
      import_text(R"({"f1":{"t":1,"s1":{"id":1}},"f2":{"s1":{"id":1}}})");
  REQUIRE(solved(combined).cases.size() == 1);
  CHECK(input_of(combined, 0, "attacker.formation") == "\"cf4\"");
  CHECK_THAT(notes_of(combined), ContainsSubstring("Skipped 1-1 駆逐: in a combined fleet"));

  const ImportedScenario vanguard = import_text(
      R"({"f1":{"s1":{"id":1},"s2":{"id":1},"s3":{"id":1}}})", {"attacker.formation=Vanguard"});
  CHECK(input_of(vanguard, 0, "attacker.formation") == "\"vanguard_top\"");
  CHECK(input_of(vanguard, 1, "attacker.formation") == "\"vanguard_bottom\"");
}

TEST_CASE("a bad deck or bad master data is refused with the reason") {
  const auto [deck, reason] = GENERATE(table<std::string, std::string>({
      {R"({"f1":{"s1":{"id":77}}})", "no ship with the id 77. The master data may be old"},
      {R"({"f1":{"s1":{"id":1,"items":{"i1":{"id":77}}}}})", "no item with the id 77"},
      {R"({"f1":{"s1":{"id":1,"items":{"i1":{"id":1,"rf":11}}}}})", "from 0 to 10"},
      {R"({"f1":{"s1":{"id":3}}})", "nothing to import"},
      {R"({"version":3,"f1":{"s1":{"id":1}}})", "expected version 4"},
      {R"({"f1":{}})", "expected a deck"},
      {R"({"rule":"ohr-engine"})", "this is a scenario, not a deck"},
      {R"({"format":1,"version":"0.1.0","cases":[]})", "this is a result of `truehit run`"},
      {std::string(kMasterJson), "goes in `master`"},
      {"svdata={}", "goes in `master`"},
      {R"({"f1":{"s1")", "deck:1:"},
      {"?predeck=%7", "deck:1:"},
  }));
  CHECK_THROWS_WITH(import_text(deck), ContainsSubstring(reason));
  CHECK_THROWS_WITH(import_text(kOneShip, {}, kOneShip), ContainsSubstring("api_start2"));
}

TEST_CASE("a scenario that the rule would refuse is never written") {
  CHECK_THROWS_WITH(checked_result(import_text(kOneShip, {"attacker.formation=cf1"})),
                    ContainsSubstring("mod_formation.accuracy.cf1"));
}

TEST_CASE("random damage to a deck or to master data is at worst an InputError") {
  std::mt19937 random(6);
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string deck(kOneShip);
    std::string master(kMasterJson);
    std::string& text = round % 2 == 0 ? deck : master;
    text[random() % text.size()] = "09-.e{}[]\",:"[random() % 12];
    try {
      import_text(deck, {}, master);
    } catch (const InputError&) {
      ++refused;
    }
  }
  CHECK((refused > 1000 && refused < 2000));
}

}  // namespace truehit::test
