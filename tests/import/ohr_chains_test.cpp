#include <algorithm>
#include <functional>

#include "tests/import/imported.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

// The words of an attack's three chains start here, with the id + 1.
constexpr std::size_t kChainTo = 12;     // then the rate
constexpr std::size_t kElseTo = 105;     // then the condition and the rate
constexpr std::size_t kInsteadTo = 111;  // the same

// Nothing is randomised. Bob's attack 0 lands one time in two, and deals 25 to the towel. Attacks
// 1 and 2 always land, and deal 50 and 100.
GameBuilder game_of_sure_blows() {
  GameBuilder game = towel_game();
  game.attacks.clear();
  game.heroes[0].set(23 + 2 * ohr::kAim, {50, 50});
  game.attack("Swing", 6).bit(20, 61);
  game.attack("Double", 3).bit(20, 61).set(11, 100);
  game.attack("Fourfold", 3).bit(20, 61).set(11, 300);
  return game;
}

ImportedScenario bob_on_towel(const GameBuilder& game) {
  return import_built(game, {.heroes = {"Bob"}, .enemies = {"Towel"}, .fights = true});
}

}  // namespace

TEST_CASE("a chain counts where only chance and a hit decide it, and any other is noted") {
  using Attacks = std::vector<Words>;
  using Change = std::function<void(Attacks&)>;
  const auto always = [](Words& from, int to) -> Words& {
    return from.set(kChainTo, {to + 1, 100});
  };
  const auto [change, damage, remark] = GENERATE_COPY(table<Change, double, std::string>({
      {[](Attacks&) {}, 12.5, ""},
      {[=](Attacks& a) { always(a[0], 1); }, 12.5 + 50, ""},
      {[=](Attacks& a) { always(a[0], 1), always(a[1], 2); }, 12.5 + 50 + 100, ""},
      {[=](Attacks& a) { always(a[0], 1).bit(65, 7); }, (25 + 50) / 2.0, ""},
      {[=](Attacks& a) { always(a[0], 1).bit(65, 7).set(5, 4); }, 50, ""},
      {[](Attacks& a) {
         a[0].set(kChainTo, {2, 20});
       },
       12.5 + 10, ""},
      {[](Attacks& a) {
         a[0].set(kChainTo, {2, 20}).set(kElseTo, {3, 0, 50});
       },
       12.5 + 10 + 40, ""},
      {[](Attacks& a) {
         a[0].set(kElseTo, {3, 0, 50});
       },
       12.5 + 50, ""},
      {[](Attacks& a) {
         a[0].set(kInsteadTo, {2, 0, 20});
       },
       0.8 * 12.5 + 10, ""},
      {[=](Attacks& a) {
         always(a[0], 2).set(kInsteadTo, {2, 0, 20});
       },
       0.8 * 112.5 + 10, ""},
      // Inverted, "no special conditions" never holds.
      {[=](Attacks& a) {
         always(a[0], 1).bit(104, 4).set(kElseTo, {3, 0, 100});
       },
       112.5, ""},
      // The previous target, and then a stored one after a flourish at oneself.
      {[=](Attacks& a) { always(a[0], 1), a[1].set(3, 8); }, 62.5, ""},
      {[=](Attacks& a) {
         always(a[0], 1).bit(20, 52), always(a[1], 2).set(3, 2).set(5, 4), a[2].set(3, 9);
       },
       112.5, ""},
      {[=](Attacks& a) { always(a[0], 1), a[1].set(3, 9); }, 12.5, "target is not certain"},
      {[=](Attacks& a) { always(a[0], 1), always(a[1], 2).set(3, 2), a[2].set(3, 8); }, 12.5,
       "no plain damage"},
      {[=](Attacks& a) { always(a[0], 1), always(a[1], 2).set(18, 1); }, 112.5, "no plain damage"},
      {[=](Attacks& a) { always(a[0], 1), a[1].bit(65, 1); }, 12.5, "or can fail"},
      {[](Attacks& a) {
         a[0].set(kInsteadTo, {2, 0, 20}), a[1].set(5, 5);
       },
       10, "no plain damage"},
      {[=](Attacks& a) {
         always(a[0], 1).set(101, 2).set(kElseTo, {3, 0, 100});
       },
       12.5, "has a condition"},
      {[=](Attacks& a) { always(a[0], 1).bit(104, 0); }, 12.5, "has a condition"},
      {[](Attacks& a) {
         a[0].set(kInsteadTo, {2, 1, 100});
       },
       12.5, "has a condition"},
      {[=](Attacks& a) { always(a[0], 1).bit(65, 7).bit(65, 1); }, 12.5, "waits on a success"},
      {[=](Attacks& a) { always(a[0], 1), always(a[1], 0); }, 62.5, "leads back"},
      {[=](Attacks& a) { always(a[0], 3); }, 12.5, "does not exist"},
      {[=](Attacks& a) { always(a[0], 1), a[1].bit(65, 21); }, 12.5, "ends the battle"},
      {[=](Attacks& a) { always(a[0], 1).bit(104, 2), a[1].set(16, 9); }, 62.5, "counted at once"},
  }));
  GameBuilder game = game_of_sure_blows();
  change(game.attacks);
  const ImportedScenario scenario = bob_on_towel(game);
  INFO(scenario_text(scenario));
  CHECK_THAT(exact_of(solved(scenario).cases.at(0), "damage"), WithinRel(damage, 1e-12));
  const auto is_caveat = [](const std::string& note) {
    return !note.starts_with("`extra_damage`");
  };
  CHECK(std::ranges::none_of(scenario.cases[0].notes, is_caveat) == remark.empty());
  CHECK_THAT(notes_of(scenario), ContainsSubstring(remark));
}

TEST_CASE("a chained attack reads its own stats, elements, extra hits and cap") {
  GameBuilder game = game_of_sure_blows();
  const auto damage = [&] { return exact_of(solved(bob_on_towel(game)).cases.at(0), "damage"); };
  game.attacks[0].set(kChainTo, {2, 100});
  game.heroes[0].set(23 + 2 * ohr::kMagic, {40, 40});
  game.enemies[0].set(62 + ohr::kWill, 20);
  // Magic percent to land, and twice Magic less half of Will, against a weakness.
  game.attacks[1].set(6, 8).set(7, 1).bit(20, 5);
  CHECK_THAT(damage(), WithinRel(12.5 + 0.4 * 120, 1e-12));
  game.heroes[0].set(23 + 2 * ohr::kExtraHits, {2, 2});
  CHECK_THAT(damage(), WithinRel(2 * 12.5 + 2 * 48, 1e-12));
  game.attacks[0].bit(20, 49);
  CHECK_THAT(damage(), WithinRel(12.5 + 2 * 48, 1e-12));
  game.general.set(63, 20);
  CHECK_THAT(damage(), WithinRel(10 + 2 * 8.0, 1e-12));
  game.attacks[0].bit(65, 34);
  CHECK_THAT(damage(), WithinRel(12.5 + 2 * 8, 1e-12));
}

TEST_CASE("a spell that always comes to one blow first has that blow's inputs") {
  GameBuilder game = game_of_sure_blows();
  game.attack("Glow", 0).set(5, 4).set(kChainTo, {2, 100});
  // Two animations lead to the blow, or it always takes the first attack's place.
  GENERATE(false, true) ? game.attacks[0].set(5, 4).set(kChainTo, {4, 100})
                        : game.attacks[0].set(kInsteadTo, {2, 0, 100});
  const auto damage = [&](std::vector<std::string> set) {
    const ohr::ImportRequest request{
        .heroes = {"Bob"}, .enemies = {"Towel"}, .fights = true, .set = std::move(set)};
    return exact_of(solved(import_built(game, request)).cases.at(0), "damage");
  };
  CHECK(damage({}) == 50);
  CHECK(damage({"extra_damage=200"}) == 75);
  CHECK(damage({"element_factor=0"}) == 1);
  CHECK(damage({"hits=3"}) == 150);
  CHECK(bob_on_towel(game).cases.at(0).notes.empty());

  // A second blow keeps its own settings, and the first one's cap and extra hits are not its own.
  game.attacks[1].set(kChainTo, {3, 100}).bit(65, 34).bit(20, 49);
  game.general.set(63, 40);
  game.heroes[0].set(23 + 2 * ohr::kExtraHits, {1, 1});
  CHECK(damage({"extra_damage=200"}) == 75 + 1.5 * 40);
  CHECK_THAT(notes_of(bob_on_towel(game)), ContainsSubstring("the first attack's alone"));
}

TEST_CASE(
    "an animation that may lead to a blow has its power and defence, and a note on the rest") {
  GameBuilder game = game_of_sure_blows();
  game.attacks[0].set(kChainTo, {2, 50}).set(kElseTo, {3, 0, 100}).set(5, 4);
  CHECK(exact_of(solved(bob_on_towel(game)).cases.at(0), "damage") == 0.5 * (50 + 100));
  const ImportedCase entry = bob_on_towel(game).cases.at(0);
  const auto& links = std::get<std::vector<Members>>(*find_member(entry.inputs, "chained_attacks"));
  for (const char* stat : {"power", "defence"}) {
    CHECK(find_member(entry.inputs, stat) != nullptr);
    CHECK(find_member(links.at(0), stat) == nullptr);
  }
  CHECK_THAT(entry.notes.at(0), ContainsSubstring("its own in `chained_attacks`"));
}

TEST_CASE("a chain that counts at only some levels is left out of the others") {
  GameBuilder game = game_of_sure_blows();
  // At level 0, Extra Hits of -3 take one or both swings away, so the chain may have no hit to go
  // by.
  game.heroes[0].set(23 + 2 * ohr::kExtraHits, {-3, 0}).set(23 + 2 * ohr::kAtk, {30, 30});
  game.heroes[0].set(23 + 2 * ohr::kMagic, {40, 40});
  game.attacks[0].set(17, 2).set(kChainTo, {2, 100}).bit(65, 7);
  game.attacks[1].set(6, 8);  // Magic percent to land, so only the chain reads that stat
  const ImportedScenario scenario = import_built(
      game, {.heroes = {"Bob"}, .enemies = {"Towel"}, .levels = {0, 99}, .fights = true});
  const Results results = solved(scenario);
  CHECK_THAT(exact_of(results.cases.at(0), "damage"), WithinRel(0.5 * 12.5, 1e-12));
  CHECK_THAT(exact_of(results.cases.at(1), "damage"), WithinRel(2 * 12.5 + 0.5 * 0.4 * 50, 1e-12));
  CHECK_THAT(scenario.cases[0].notes.at(0), ContainsSubstring("At level 0: A chain waits"));
}

TEST_CASE("a pairing is skipped if only a chain that is not counted could do harm") {
  using Attacks = std::vector<Words>;
  using Change = std::function<void(Attacks&)>;
  const auto [change, reason] = GENERATE(table<Change, std::string>({
      {[](Attacks& a) { a[1].set(7, 3); }, "There, the attack's power changes during a fight."},
      {[](Attacks& a) { a[1].set(5, 5); }, "There, percentage damage"},
      {[](Attacks& a) { a[1].bit(65, 1); }, "There, the attack has a fail condition."},
      {[](Attacks& a) { a[1].set(3, 2).set(18, 2); }, "There, the attack changes a stat of its"},
      {[](Attacks& a) { a[1].set(3, 9); }, "A chained attack's target is not certain"},
      {[](Attacks& a) { a[0].bit(65, 7).set(17, 0); }, "A chain waits on a success"},
      {[](Attacks& a) { a[0].set(101, 2); }, "A chain has a condition"},
      // The blow is two chains away, and then in the else-chain.
      {[](Attacks& a) {
         a[0].set(101, 2), a[1].set(5, 4).set(kChainTo, {3, 100});
       },
       "A chain has"},
      {[](Attacks& a) {
         a[0].set(101, 2).set(kElseTo, {3, 0, 100}), a[1].set(5, 4);
       },
       "A chain has"},
      // Nothing that is left out could harm the target.
      {[](Attacks& a) { a[0].set(101, 2), a[1].set(5, 4); }, ""},
      {[](Attacks& a) { a[1].set(3, 2); }, ""},
      {[](Attacks& a) { a[1].bit(20, 0); }, ""},
      {[](Attacks& a) { a[1].set(5, 5).bit(20, 51); }, ""},
      {[](Attacks& a) { a[0].set(101, 2), a[1].bit(20, 51); }, ""},
      {[](Attacks& a) {
         a[1].set(5, 4).set(kChainTo, {1, 50});
       },
       ""},
  }));
  GameBuilder game = game_of_sure_blows();
  game.attacks[0].set(kChainTo, {2, 100});
  // The first attack is an animation, or a blow that comes to 0.
  GENERATE(false, true) ? game.attacks[0].set(5, 4) : game.attacks[0].set(11, -100).bit(20, 62);
  change(game.attacks);
  if (reason.empty()) {
    CHECK_THAT(notes_of(bob_on_towel(game)), ContainsSubstring("cannot be killed"));
  } else {
    CHECK_THROWS_WITH(
        bob_on_towel(game),
        ContainsSubstring("Skipped 1 pairing: only a chain could do harm. " + reason));
  }
}

TEST_CASE("beside a chain that is not counted, a blow is kept at the levels where it does harm") {
  GameBuilder game = game_of_sure_blows();
  game.attacks[0].set(kChainTo, {2, 100}).bit(20, 62);
  game.attacks[1].set(5, 5);
  game.enemies[0].set(62 + ohr::kDef, 100);  // against Atk 30 at level 0, and 200 at level 99
  ohr::ImportRequest request{.heroes = {"Bob"}, .enemies = {"Towel"}, .levels = {0, 99}};
  request.fights = true;
  const ImportedScenario scenario = import_built(game, request);
  CHECK_THAT(notes_of(scenario), ContainsSubstring("some levels of 1 pairing: only a chain") &&
                                     !ContainsSubstring("cannot be killed"));
  const Results results = solved(scenario);
  REQUIRE(results.cases.size() == 1);
  CHECK(exact_of(results.cases[0], "damage") == 0.5 * 150);

  request.set = {"defence=10"};
  CHECK(solved(import_built(game, request)).cases.size() == 2);
  request.set = {"defence=10,400"};
  CHECK_THROWS_WITH(import_built(game, request), ContainsSubstring("some or all of the sweep"));
}

TEST_CASE("a chain stops at twenty attacks, and says so") {
  GameBuilder game = game_of_sure_blows();
  game.attacks[0].set(kChainTo, {4, 100});
  for (int id = 3; id < 30; ++id) game.attack("More", 3).bit(20, 61).set(kChainTo, {id + 2, 100});
  const ImportedScenario scenario = bob_on_towel(game);
  CHECK_THAT(exact_of(solved(scenario).cases.at(0), "damage"), WithinRel(12.5 + 20 * 25, 1e-12));
  CHECK_THAT(notes_of(scenario), ContainsSubstring("after the 20th"));
}

TEST_CASE("a hit chance is that of the first attack, and its chain is noted") {
  GameBuilder game = game_of_sure_blows();
  game.attacks[0].set(kInsteadTo, {2, 0, 20});
  const ImportedScenario scenario = import_built(game, {.heroes = {"Bob"}, .enemies = {"Towel"}});
  CHECK(exact_of(solved(scenario).cases.at(0), "hit") == 0.5);
  CHECK_THAT(notes_of(scenario), ContainsSubstring("On 1 case: The attack can chain"));
}

}  // namespace truehit::test
