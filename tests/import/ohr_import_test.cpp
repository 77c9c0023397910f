#include <functional>
#include <map>

#include "tests/import/imported.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

// Bob has Aim 20 and Atk 30, and the towel Dodge 16, Def 10 and 100 HP.
ohr::ImportRequest bob_and_towel(bool fights) {
  return {.heroes = {"bob"}, .enemies = {"0"}, .fights = fights};
}

}  // namespace

TEST_CASE("each named hero's weapon meets each enemy, under an id of its own") {
  GameBuilder game = towel_game();
  game.hero("", 0, {1, 1});
  game.enemy("Bat", {5});
  game.enemy("\x88", {5});
  game.enemy("", {});
  const ImportedScenario scenario = import_built(game);
  const Results results = solved(scenario);
  REQUIRE(results.cases.size() == 10);
  CHECK(results.cases[0].id == "game/Bob #0 vs Towel #0");
  CHECK(results.cases[3].id == "game/Bob #0 vs Bat #3");
  CHECK(results.cases[9].id == "game/Ada #1 vs enemy #4");
  // 5..34 against 1..6, where only 5 against 6 misses.
  CHECK_THAT(exact_of(results.cases[0], "hit"), WithinAbs(179.0 / 180, 1e-12));
  CHECK_THAT(notes_of(scenario), ContainsSubstring("Left out 1 enemy slot"));
  CHECK(import_built(game, {.heroes = {"#2"}, .enemies = {"BAT", "Bat #2"}}).cases.size() == 2);
  CHECK_THROWS_WITH(import_built(game, {.enemies = {"Towl"}}), ContainsSubstring("mean `Towel`"));
  CHECK_THROWS_WITH(import_built(game, {.attacks = {"3"}}), ContainsSubstring("no attack `3`"));
}

TEST_CASE("a hero's stats follow the level, the equipment and the caps") {
  GameBuilder game = towel_game();
  game.items[0].set(54 + ohr::kAim, 3);
  game.item("Curse", 3, {0, 0, 0, -500});
  const auto aim = [&](int level, std::vector<std::string> equipment) {
    return input_of(import_built(game, {.equipment = std::move(equipment), .levels = {level}}), 0,
                    "aim");
  };
  CHECK(aim(50, {}) == "56");  // 1.8 * 50 * 100 / 275.222 + 20.1 is 52.8
  CHECK(aim(99, {"Goggles"}) == "138");
  CHECK(aim(99, {"Pike"}) == "120");
  CHECK(input_of(import_built(game, {.equipment = {"Pike"}}), 0, "aim_math") == "\"bad\"");
  CHECK_THROWS_WITH(aim(0, {"Pike", "Stick"}), ContainsSubstring("one weapon"));
  CHECK(aim(0, {"Curse"}) == "-477");
  game.general.set(65 + ohr::kAim, 50).bit(177, 43 - 16).set(191, 50);
  CHECK(aim(0, {"Curse"}) == "0");
  CHECK(aim(50, {}) == "50");
  CHECK_THROWS_WITH(aim(51, {}), ContainsSubstring("maximum level is 50"));
}

TEST_CASE("equipment goes in the slots that the newer bits give, one item to each") {
  constexpr int kConverted = -32768;
  GameBuilder game = towel_game();
  game.item("Sword", 0, {}).set(239, kConverted + 0b00001);
  game.item("Relic", 1, {0, 0, 0, 1}).set(48, 2).set(239, kConverted + 0b00110);
  game.item("Cap", 2, {0, 0, 0, 2});
  game.item("Honey", 3, {0, 0, 0, 4}).set(239, kConverted);
  const auto with = [&](std::vector<std::string> equipment) {
    return import_built(game, {.equipment = std::move(equipment)});
  };
  CHECK_THAT(notes_of(with({"Sword"})), ContainsSubstring("Bob #0: level 0, with Sword #3."));
  CHECK_THAT(notes_of(with({"Relic"})), ContainsSubstring("with Stick #0, Relic #4."));
  CHECK(input_of(with({"Relic", "Cap"}), 0, "aim") == "23");
  CHECK_THROWS_WITH(with({"Goggles", "Cap"}), ContainsSubstring("compete for 1 slot"));
  CHECK_THROWS_WITH(with({"Relic", "Relic", "Cap"}), ContainsSubstring("compete for 2 slots"));
  CHECK_THROWS_WITH(with({"Honey"}), ContainsSubstring("never equipped"));
}

TEST_CASE("a game with items in the newer lump is warned of") {
  const std::string file = towel_game().file() + lump_bytes("ITEMS.RELD", "RELD");
  CHECK_THAT(ohr::read_game(ohr::unlump(file)).warnings.at(0), ContainsSubstring("items.reld"));
}

TEST_CASE("an item that fits several slots goes where there is room") {
  constexpr int kConverted = -32768;
  GameBuilder game = towel_game();
  game.items[0].set(239, kConverted + 0b00011).set(54 + ohr::kAim, 3);
  game.item("Dirk", 1, {}).set(48, 3).set(239, kConverted + 0b00101);
  const auto with = [&](std::vector<std::string> equipment) {
    return import_built(game, {.heroes = {"Bob"}, .equipment = std::move(equipment)});
  };
  for (const ImportedScenario& both : {with({"Pike", "Stick"}), with({"Stick", "Pike"})}) {
    CHECK_THAT(notes_of(both), ContainsSubstring("with Pike #1, Stick #0 as armour."));
    CHECK(input_of(both, 0, "aim_math") == "\"bad\"");
    CHECK(input_of(both, 0, "aim") == "23");
  }
  CHECK_THAT(notes_of(with({"Dirk", "Stick"})), ContainsSubstring("with Dirk #3, Stick #0 as"));
  // The goggles take the stick's other slot.
  CHECK_THAT(notes_of(with({"Dirk", "Stick", "Goggles"})),
             ContainsSubstring("with Stick #0, Dirk #3 as armour, Goggles #2."));
  CHECK_THROWS_WITH(with({"Pike", "Stick", "Goggles"}), ContainsSubstring("compete for 2 slots"));
}

TEST_CASE("an enemy that heroes cannot target is skipped unless asked for, and still attacks") {
  GameBuilder game = towel_game();
  game.enemies[2].bit(74, 61);
  game.enemies[1].bit(74, 60);  // which bars only other enemies
  const ImportedScenario scenario = import_built(game, {.fights = GENERATE(false, true)});
  CHECK(scenario.cases.size() == 4);
  CHECK_THAT(notes_of(scenario), ContainsSubstring("Skipped 2 pairings: heroes cannot target"));
  CHECK_THAT(notes_of(import_built(game, {.enemies = {"Bat"}})),
             ContainsSubstring("On 2 cases: Heroes cannot target"));
  CHECK(import_built(game, {.enemies = {"Bat"}, .enemies_attack = true}).cases.size() == 4);
}

TEST_CASE("a spell that is not usable in battle is skipped only where it is a spell") {
  GameBuilder game = towel_game();
  for (Words& attack : game.attacks) attack.bit(65, 25);
  const ImportedScenario spells = import_built(game, {.spells = true});
  CHECK(spells.cases.size() == 6);
  CHECK_THAT(notes_of(spells), ContainsSubstring("Skipped 3 pairings: the spell is not usable"));
  CHECK(import_built(game, {.enemies_attack = true}).cases.size() == 8);
  CHECK_THAT(notes_of(import_built(game, {.attacks = {"Spark"}})),
             ContainsSubstring("On 6 cases: The attack is not usable in battle from a spell list"));
}

TEST_CASE("a hero's battle menu adds attacks, and what it lacks is noted") {
  ReloadWriter w;
  const auto list = [&](int number, int attack) {
    const std::string spell = w.number("spell", 0, {w.number("attack", attack)});
    return w.number("list", number, {w.node("spells", {spell})});
  };
  const auto entry = [&](std::string_view kind, int value) {
    return w.node("menu", {w.node("kind", {w.number(kind, value)})});
  };
  GameBuilder game = towel_game();
  game.attack("Heave", 0);
  game.newer_heroes = w.document(w.node(
      "heroes", {w.number("hero", 0,
                          {w.text("name", "Bob"), w.node("spell_lists", {list(0, 1), list(1, 2)}),
                           w.node("battle_menus", {entry("attack", 3), entry("spells", 1)})})}));
  std::map<std::string, std::size_t> notes;
  for (const ImportedCase& found :
       import_built(game, {.heroes = {"Bob"}, .enemies = {"Bat"}, .spells = true}).cases) {
    notes[found.name.substr(8, 5)] = found.notes.size();
  }
  CHECK(notes == decltype(notes){{"Swing", 1}, {"Lunge", 1}, {"Spark", 0}, {"Heave", 0}});
}

TEST_CASE("game settings that the figures leave out are noted") {
  GameBuilder game = towel_game();
  game.general.set(87, 30);
  CHECK_THAT(notes_of(import_built(game, {.levels = {30}})), !ContainsSubstring("level cap"));
  CHECK_THAT(notes_of(import_built(game, {.levels = {31}})), ContainsSubstring("stop at level 30"));
  game.general.bit(101, 9);
  CHECK_THAT(notes_of(import_built(game)), ContainsSubstring("level-up bug"));
  game.enemies[0].bit(74, 58);
  game.enemies[1].bit(74, 58).bit(74, 56);
  CHECK_THAT(notes_of(import_built(game, {.fights = true})),
             ContainsSubstring("On 2 cases: The target also dies once no boss is left"));
}

TEST_CASE("only enemies are transformed, and only a side's every slot bars it") {
  GameBuilder game = towel_game();
  game.attacks[0].set(118, 2);
  for (int bit = 38; bit <= 47; ++bit) game.attacks[0].bit(20, bit);
  CHECK(import_built(game).cases.size() == 6);
  CHECK(import_built(game, {.enemies_attack = true, .fights = true}).cases.size() == 8);
  game.attacks[0].bit(20, 48);
  CHECK(import_built(game, {.enemies_attack = true}).cases.size() == 2);
}

TEST_CASE("enemies attack with their own lists, and heroes with their spells") {
  const ImportedScenario turned =
      import_built(towel_game(), {.enemies = {"Bat"}, .enemies_attack = true});
  REQUIRE(turned.cases.size() == 4);
  CHECK(turned.cases[3].name == "Bat #2 (Lunge #1) vs Ada #1");
  CHECK(input_of(turned, 3, "aim") == "20");
  CHECK(input_of(turned, 3, "dodge") == "14");

  const ImportedScenario spells = import_built(towel_game(), {.enemies = {"Bat"}, .spells = true});
  CHECK(spells.cases.at(2).name == "Ada #1 (Spark #2) vs Bat #2");
  CHECK(input_of(spells, 2, "magic") == "25");
  CHECK(input_of(spells, 2, "will") == "12");
}

TEST_CASE("a least hit chance fails only the pairings below it, in fights too") {
  const Results results = solved(import_built(
      towel_game(), {.heroes = {"Ada"}, .fights = GENERATE(false, true), .min_hit = 0.6}));
  CHECK(results.cases.at(0).claims.at(0).passed());
  CHECK_FALSE(results.cases.at(2).claims.at(0).passed());
}

TEST_CASE("a No Damage attack always lands, whatever its aim math") {
  GameBuilder game = towel_game();
  game.attacks[0].set(5, 4).set(6, GENERATE(2, 11));
  CHECK(exact_of(solved(import_built(game, bob_and_towel(false))).cases.at(0), "hit") == 1);
}

TEST_CASE("a fight takes the game's extra hits, elements and damage cap") {
  GameBuilder game = towel_game();
  const auto exact = [&](std::string_view output) {
    return exact_of(solved(import_built(game, bob_and_towel(true))).cases.at(0), output);
  };
  // By the recurrence over the HP left, in exact fractions.
  CHECK_THAT(exact("uses"), WithinAbs(4.625196, 1e-6));
  game.heroes[0].set(23 + 2 * ohr::kExtraHits, {1, 1});
  CHECK_THAT(exact("uses"), WithinAbs(3.304299, 1e-6));

  game.attacks[0].set(6, 3).bit(20, 49).bit(20, 61).bit(20, 5).bit(20, 5 + 3).set(11, 100);
  game.enemies[0].real(239 + 2 * 3, 0.8F);
  CHECK(exact("damage") == 25 * 2 * 0.8 * 2);
  game.general.set(63, 30);
  CHECK(exact("damage") == 30);
  game.attacks[0].bit(65, 34);
  CHECK(exact("damage") == 80);
  game.enemies[0].real(239, 0);
  CHECK(exact("damage") == 1);
  game.general.bit(177, 26 - 16);
  CHECK(exact("damage") == 0);
}

TEST_CASE("what the rules do not model is skipped and counted, or noted on its case") {
  using Change = std::function<void(Words&)>;
  const auto [change, remark] = GENERATE(table<Change, std::string>({
      {[](Words& a) { a.set(6, 9); }, "Skipped 1 pairing: custom aim math"},
      {[](Words& a) { a.set(5, 5); }, "Skipped 1 pairing: percentage damage"},
      {[](Words& a) { a.set(5, 7); }, "Skipped 1 pairing: custom damage"},
      {[](Words& a) { a.set(3, 2); }, "Skipped 1 pairing: the attack cannot target"},
      {[](Words& a) { a.set(22, 0b1111'1111 << 5); },
       "Skipped 1 pairing: the attack cannot target any slot"},
      {[](Words& a) { a.set(118, 2); }, "Skipped 1 pairing: the attack transforms"},
      {[](Words& a) { a.set(118, 2).set(5, 4); }, "Skipped 1 pairing: the attack transforms"},
      {[](Words& a) { a.bit(20, 63); }, "Skipped 1 pairing: the attack ends the battle"},
      {[](Words& a) { a.bit(65, 21); }, "Skipped 1 pairing: the attack ends the battle"},
      {[](Words& a) { a.bit(65, 22); }, "Skipped 1 pairing: the attack ends the battle"},
      {[](Words& a) { a.set(18, 1); }, "Skipped 1 pairing: the attack changes a stat"},
      {[](Words& a) { a.set(7, 3); }, "Skipped 1 pairing: the attack's power changes"},
      {[](Words& a) { a.set(7, 23); }, "Skipped 1 pairing: the attack's power changes"},
      {[](Words& a) { a.set(58, 1); }, "Skipped 1 pairing: the target's defence changes"},
      {[](Words& a) { a.bit(20, 0); }, "Skipped 1 pairing: the attack cures"},
      {[](Words& a) { a.bit(20, 51); }, "Skipped 1 pairing: the attack shows damage"},
      {[](Words& a) { a.bit(20, 57); }, "Skipped 1 pairing: the attack refills"},
      {[](Words& a) { a.bit(20, 5 + 1); }, "Skipped 1 pairing: the target absorbs"},
      {[](Words& a) { a.set(12, 2).set(13, 50).set(101, 1); }, "On 1 case: A chain has a cond"},
      {[](Words& a) { a.bit(65, 1); }, "On 1 case: The attack has a fail condition"},
      {[](Words& a) { a.set(121 + 3 * 2, 1); }, "On 1 case: The attack has a fail condition"},
      {[](Words& a) { a.set(4, 1).bit(20, 1); }, "On 1 case: The attack's damage depends"},
  }));
  GameBuilder game = towel_game();
  game.enemies[0].real(239 + 2, -1);
  change(game.attacks[0]);
  const ImportedScenario scenario = import_built(game, {.enemies = {"Towel"}, .fights = true});
  CHECK_THAT(notes_of(scenario), ContainsSubstring(remark));
  const bool is_noted = remark.starts_with("On");
  CHECK(scenario.cases.size() == (is_noted ? 2 : 1));
  CHECK(scenario.cases[0].notes.size() == (is_noted ? 1 : 0));
}

TEST_CASE("an import with no pairing left says why") {
  GameBuilder game = towel_game();
  game.enemies[0].set(62, 0);
  CHECK_THROWS_WITH(import_built(game, bob_and_towel(true)), ContainsSubstring("has no HP"));
}

TEST_CASE("an assignment replaces what the game says, or sweeps it") {
  ohr::ImportRequest request = bob_and_towel(false);
  request.set = {"aim_math=BAD", "aim=10", "dodge=10,20"};
  const Results results = solved(import_built(towel_game(), request));
  REQUIRE(results.cases.size() == 2);
  CHECK_THAT(exact_of(results.cases[0], "hit"), WithinAbs(17.0 / 32, 1e-12));
  request.set = {"doge=1"};
  CHECK_THROWS_WITH(import_built(towel_game(), request), ContainsSubstring("`dodge`"));
}

}  // namespace truehit::test
