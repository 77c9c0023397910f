#include "tools/import/ohr/fight_plan.h"

#include "engine/commands/run/run.h"
#include "engine/scenario/load.h"
#include "tests/import/imported.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

// Bob's blows at these deal 1 damage, and land 179 times in 180.
GameBuilder game_with_walls(std::initializer_list<int> hit_points) {
  GameBuilder game = towel_game();
  game.enemies.clear();
  for (const int hp : hit_points) game.enemy("Wall", {hp, 0, 1, 1, 1000, 16});
  return game;
}

double uses_against_wall(int hp) {
  return hp * 180.0 / 179;
}

}  // namespace

TEST_CASE("an imported fight runs to its end") {
  const ImportedScenario scenario =
      import_built(game_with_walls({290, 1200}), {.heroes = {"Bob"}, .fights = true});
  const Results results = solved(scenario);
  CHECK_THAT(exact_of(results.cases.at(0), "uses"), WithinRel(uses_against_wall(290), 1e-10));
  CHECK_THAT(exact_of(results.cases.at(1), "uses"), WithinRel(uses_against_wall(1200), 1e-10));
  CHECK_THAT(notes_of(scenario), !ContainsSubstring("On "));
}

TEST_CASE("a fight that has no uses is named") {
  GameBuilder game = game_with_walls({100, 100, 5});
  game.attacks[0].bit(20, 5);
  game.enemies[1].real(239, 0);
  game.general.bit(177, 26 - 16);
  const ImportedScenario scenario =
      import_built(game, {.heroes = {"Bob"}, .fights = true, .set = {"max_uses=50"}});
  CHECK_THAT(scenario.cases.at(0).notes.at(0), ContainsSubstring("longer than `max_uses`"));
  CHECK_THAT(scenario.cases.at(1).notes.at(0), ContainsSubstring("cannot be killed"));
  CHECK(scenario.cases.at(2).notes.empty());
  CHECK_THAT(notes_of(scenario), ContainsSubstring("no `uses`. (Bob #0 vs Wall #1)"));

  const ImportedScenario swept =
      import_built(game, {.heroes = {"Bob"}, .fights = true, .set = {"max_uses=5,500"}});
  CHECK_THAT(swept.cases.at(2).notes.at(0), ContainsSubstring("sweep: The fight is longer"));
}

TEST_CASE("the longest fights give up trials and exact values, and the import says so") {
  ImportedScenario scenario =
      import_built(game_with_walls({3000, 10, 200}), {.heroes = {"Bob"}, .fights = true});
  constexpr double kSwings = 1e6;
  ohr::plan_fights(scenario, {}, {.solver_seconds = 0.05, .swings = kSwings});
  CHECK_THAT(notes_of(scenario), ContainsSubstring("On 1 long fight: `uses` is only simulated"));
  CHECK_THAT(notes_of(scenario), ContainsSubstring("There are fewer trials"));

  const Scenario loaded = parse_scenario(scenario_text(scenario), "imported.json");
  const Results results = run({&loaded, 1});
  CHECK(results.summary.exit_status() == 0);
  double swings = 0;
  for (const CaseResult& result : results.cases) {
    swings += static_cast<double>(result.trials) * exact_of(result, "uses_estimate");
  }
  CHECK(swings <= kSwings);
  CHECK(results.cases.at(1).trials == scenario.trials);
  CHECK_THAT(exact_of(results.cases.at(2), "uses"), WithinRel(uses_against_wall(200), 1e-10));

  // One fight's deviation is 4.1, so that of 64 is 0.51.
  const Figure& longest = results.cases.at(0).outputs.at(0).figure;
  CHECK_FALSE(longest.exact);
  CHECK_THAT(longest.empirical.value_or(0), WithinAbs(uses_against_wall(3000), 2.5));
  CHECK_THAT(exact_of(results.cases.at(0), "damage"), WithinRel(179.0 / 180, 1e-12));
}

}  // namespace truehit::test
