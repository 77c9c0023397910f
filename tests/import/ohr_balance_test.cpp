#include <algorithm>
#include <map>

#include "tests/import/imported.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

using CaseNames = std::vector<std::string>;

CaseNames attackers_of(const GameBuilder& game, ohr::ImportRequest request) {
  request.enemies = {"0"};
  CaseNames names;
  for (const ImportedCase& entry : import_built(game, request).cases) {
    names.push_back(entry.name.substr(0, entry.name.find(" vs ")));
  }
  return names;
}

}  // namespace

TEST_CASE("levels and bounds on uses are read as typed") {
  CHECK(ohr::parse_levels("7") == std::vector{7});
  CHECK(ohr::parse_levels("1..20:5") == std::vector{1, 6, 11, 16});
  CHECK(ohr::parse_levels("10, 1,5,1") == std::vector{1, 5, 10});
  for (const char* typed : {"100", "-1", "1..100", "5..1", "1..2:0.5", "1,x", "1..", " "}) {
    CHECK_THROWS_AS(ohr::parse_levels(typed), InputError);
  }
  CHECK(ohr::parse_use_bounds("2..15.5").fewest == 2);
  CHECK(ohr::parse_use_bounds("2..15.5").most == 15.5);
  CHECK_FALSE(ohr::parse_use_bounds("..15").fewest);
  CHECK_FALSE(ohr::parse_use_bounds("2..").most);
  for (const char* typed : {"5", "..", "9..2", "-1..2", "1...5", "1..5:2", "1..5%", "a..b"}) {
    CHECK_THROWS_AS(ohr::parse_use_bounds(typed), InputError);
  }
}

TEST_CASE("each of several levels has the figures of that level imported alone") {
  GameBuilder game = marsh_game();
  game.heroes[2].set(23 + 2 * ohr::kMagic, {5, 500, 0, 0}).set(23 + 2 * ohr::kExtraHits, {0, 9});
  game.attacks[4].set(7, 1);  // so that the chained attack has a power of its own
  game.heroes[0].set(47, {3, 1 + 12});
  ohr::ImportRequest request{.enemies = {"Newt"}, .spells = true, .fights = true};
  request.enemies_attack = GENERATE(false, true);
  std::map<std::string, double> alone;
  for (const int level : {5, 12, 30}) {
    request.levels = {level};
    for (const CaseResult& result : solved(import_built(game, request)).cases) {
      alone[result.id + "[level=" + std::to_string(level) + "]"] = exact_of(result, "uses");
    }
  }
  request.levels = {5, 12, 30};
  const ImportedScenario scenario = import_built(game, request);
  std::map<std::string, double> together;
  for (const CaseResult& result : solved(scenario).cases) {
    together[result.id] = exact_of(result, "uses");
  }
  CHECK(together == alone);
  // Bob has his spell at two of the levels.
  CHECK(checked_result(scenario).cases == (request.enemies_attack ? 9 : 11));
  CHECK(scenario.cases.size() == (request.enemies_attack ? 3 : 4));
}

TEST_CASE("an assignment replaces a stat at every level, and cannot be the level") {
  ohr::ImportRequest request{.heroes = {"Bob"}, .enemies = {"Towel"}, .levels = {0, 50}};
  request.set = {"aim=20"};
  const Results results = solved(import_built(towel_game(), request));
  CHECK(results.cases.at(1).id == "game/Bob #0 vs Towel #0[level=50]");
  CHECK_THAT(exact_of(results.cases.at(1), "hit"), WithinAbs(179.0 / 180, 1e-12));
  request.set = {"level=3"};
  CHECK_THROWS_WITH(import_built(towel_game(), request),
                    ContainsSubstring("cannot give the level"));
}

TEST_CASE("bounds on uses fail the fights outside them, and those that cannot be won") {
  GameBuilder game = towel_game();
  game.enemies.clear();
  // Bob deals 30 at level 0, and 200 at level 99, but nothing through this much Def.
  game.attacks[0].set(6, 3).bit(20, 61).bit(20, 62);
  for (const int hp : {30, 450, 451}) game.enemy("Post", {hp});
  game.enemy("Wall", {300, 0, 0, 0, 200});
  ohr::ImportRequest request{.heroes = {"Bob"}, .levels = {0, 99}, .fights = true};
  request.uses = {2, 15};
  const ImportedScenario scenario = import_built(game, request);
  std::vector<bool> passed;
  for (const CaseResult& result : solved(scenario).cases) {
    passed.push_back(result.claims.at(0).passed());
  }
  CHECK(passed == std::vector{false, false, true, true, false, true, false, true});
  CHECK_THAT(scenario.cases.at(3).notes.at(0),
             ContainsSubstring("At level 0: The target cannot be killed"));

  request.set = {"max_uses=10"};
  CHECK_FALSE(solved(import_built(game, request)).cases.at(2).claims.at(0).passed());
  request.fights = false;
  CHECK_THROWS_WITH(import_built(game, request), ContainsSubstring("bounds the length of fights"));
}

TEST_CASE("all weapons are those that a hero may equip, and those that nobody may") {
  GameBuilder game = marsh_game();
  CHECK(attackers_of(game, {.all_weapons = true}) ==
        CaseNames{"Bob #0 (Club #0)", "Bob #0 (Pike #1)", "Ada #1 (Pike #1)", "Ada #1 (Club #0)",
                  "Cy #2 (Dirk #2)"});
  game.item("Relic", 1, {0, 0, 100}).set(48, 3);
  game.item("Hat", 2, {}).set(66, 0b111);
  const ohr::ImportRequest request{
      .heroes = {"Cy"}, .enemies = {"0"}, .all_weapons = true, .fights = true};
  CHECK(attackers_of(game, request) == CaseNames{"Cy #2 (Dirk #2)", "Cy #2 (Relic #3)"});
  const ImportedScenario scenario = import_built(game, request);
  CHECK(input_of(scenario, 1, "power") == "119");
  CHECK(input_of(scenario, 1, "extra_damage") == "100");
  CHECK_THAT(notes_of(scenario), ContainsSubstring("lets no hero equip 1 weapon"));
  CHECK_THROWS_WITH(import_built(game, {.all_weapons = true, .enemies_attack = true}),
                    ContainsSubstring("cannot go with"));
}

TEST_CASE("all attacks come from weapons, spells of any level and items") {
  GameBuilder game = marsh_game();
  for (const char* name : {"Soon", "Taught", "Never", "Bomb", "Unused"}) game.attack(name, 0);
  game.general.set(191, 50);
  game.heroes[0].set(47, {6, 1 + 10, 7, 0, 8, 1 + 51});
  game.item("Bomb", 0, {}).set(47, 9);
  ohr::ImportRequest request{.heroes = {"Bob"}, .levels = {5, 10}, .all_attacks = true};
  CHECK(attackers_of(game, request) == CaseNames{"Bob #0 (Swing #0)", "Bob #0 (Soon #5)",
                                                 "Bob #0 (Bomb #8)", "Bob #0 (Taught #6)",
                                                 "Bob #0 (Pike #1, Thrust #1)"});
  request.enemies = {"0"};
  CHECK_THAT(import_built(game, request).cases.at(1).notes.at(0),
             ContainsSubstring("At level 5: The hero learns the spell only at a higher level"));
  request.attacks = {"Soon"};
  CHECK_THROWS_WITH(import_built(game, request), ContainsSubstring("cannot go with"));
}

TEST_CASE("a scenario says which weapons, attacks and levels it covers") {
  const auto description = [](const ohr::ImportRequest& request) {
    return import_built(marsh_game(), request).description;
  };
  const std::vector<std::string> usual = description({});
  CHECK_THAT(usual.at(0), ContainsSubstring("only default weapons; only the attacks of weapons; "
                                            "only starting levels."));
  const std::vector<std::string> wide =
      description({.levels = {1, 5}, .all_attacks = true, .fights = true});
  CHECK_THAT(wide.at(0),
             ContainsSubstring("every weapon that a hero may equip, with its own attack; every "
                               "attack that a hero can come by; levels 1, 5."));
  for (const char* gap : {"other weapons", "; spells", "damage, HP and chains"}) {
    CHECK_THAT(usual.at(1), ContainsSubstring(gap));
    CHECK_THAT(wide.at(1), !ContainsSubstring(gap));
  }
  CHECK_THAT(description({.enemies = {"Newt"}}).at(1), ContainsSubstring("other enemies"));
  CHECK_THAT(description({.all_weapons = true}).at(1), ContainsSubstring("which weapon a hero"));
  CHECK_THAT(description({.enemies_attack = true, .fights = true}).at(1),
             ContainsSubstring("element resistances"));
  for (const char* gap : {"armour", "without a name", "starts at", "spell is learnt", "speed"}) {
    CHECK_THAT(wide.at(1), ContainsSubstring(gap));
  }
}

TEST_CASE("a weapon's bonus to spells is named as a gap, which equipping the weapon covers") {
  GameBuilder game = towel_game();
  game.item("Wand", 1, {0, 0, 0, 0, 0, 0, 150}).set(48, 1).set(66, 0b10);
  ohr::ImportRequest request{.heroes = {"Ada"}, .enemies = {"Bat"}, .fights = true};
  request.all_attacks = GENERATE(false, true);
  request.spells = request.all_weapons = !request.all_attacks;
  const ImportedScenario scenario = import_built(game, request);
  CHECK_THAT(scenario.description.at(1), ContainsSubstring("a weapon's bonuses to spells"));
  // Her second case is Spark, whose power is her Magic of 25.
  CHECK(input_of(scenario, 1, "power") == "25");
  request.equipment = {"Wand"};
  CHECK(input_of(import_built(game, request), 1, "power") == "175");
}

}  // namespace truehit::test
