// Battles that are simple enough to work out by hand. tests/acceptance has whole ones.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "engine/rule/compile.h"
#include "tests/scenarios/matchup.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

using Ships = std::vector<std::string>;

// A ship with no armour or evasion, and these other fields.
std::string ship_with(const std::string& fields, int firepower = 0) {
  return fmt::format(R"({{"level": 99, "luck": 99, "firepower": {}, "torpedo": 0, "armour": 0,
                         "evasion": 0, {}}})",
                     firepower, fields);
}

// It never attacks.
std::string carrier(int hp, int max_hp = 100, const std::string& more = "") {
  return ship_with(fmt::format(R"("type": "CV", "hp": {}, "max_hp": {}{})", hp, max_hp, more));
}

// Its one strike is at the cap, so it hits 97 times in 100, and is then lethal.
std::string gunner() {
  return ship_with(R"("hp": 100, "fit": 100)", 300);
}

Matchup battle_of(const Ships& fleet, const Ships& enemy) {
  static const Rule rule = load_rule("kancolle-night-battle");
  return Matchup(rule)
      .set("fleet.ships", fmt::format("[{}]", fmt::join(fleet, ",")))
      .set("enemy.ships", fmt::format("[{}]", fmt::join(enemy, ",")));
}

}  // namespace

TEST_CASE("cover, searchlights and vanguard each move fire off the flagship") {
  const auto aimed_at_flagship = [](const Ships& enemy, const std::string& formation) {
    return battle_of({gunner()}, enemy).set("enemy.formation", formation).exact("flagship_sunk") /
           0.97;
  };
  const auto near = [](double value) { return WithinAbs(value, 1e-12); };
  const std::string whole = carrier(100);
  CHECK_THAT(aimed_at_flagship({whole, carrier(0)}, "line_ahead"), near(1));
  CHECK_THAT(aimed_at_flagship({whole, carrier(75)}, "line_ahead"), near(0.5));
  CHECK_THAT(aimed_at_flagship({whole, carrier(76)}, "line_ahead"), near(0.5 * 0.55));
  CHECK_THAT(aimed_at_flagship({whole, whole}, "diamond"), near(0.5 * 0.25));
  CHECK_THAT(aimed_at_flagship({whole, whole}, "line_abreast"), near(0.5 * 0.4));
  CHECK_THAT(aimed_at_flagship({whole, carrier(75)}, "vanguard"), near(0.25));

  const std::string small = R"(, "gear": [{"type": 29}])";
  const std::string large = R"(, "gear": [{"type": 42}])";
  CHECK_THAT(aimed_at_flagship({whole, carrier(1, 100, large)}, "line_ahead"), near(0.5));
  CHECK_THAT(aimed_at_flagship({whole, carrier(2, 100, small)}, "line_ahead"), near(0.25));
  CHECK_THAT(aimed_at_flagship({whole, carrier(2, 100, large)}, "line_ahead"), near(0.125));
}

TEST_CASE("only an escort that began the battle heavily damaged can sink") {
  const auto sunk = [](const Ships& fleet) {
    return battle_of(fleet, {gunner()}).exact("fleet_sunk");
  };
  const std::string wreck = carrier(10, 100, R"(, "start_hp": 25)");
  CHECK(sunk({wreck, carrier(10, 100, R"(, "start_hp": 26)")}) == 0);
  CHECK_THAT(sunk({wreck, wreck}), WithinAbs(0.5 * 0.97, 1e-12));
}

TEST_CASE("a ship that is sunk before its turn does not attack") {
  CHECK_THAT(battle_of({gunner()}, {gunner()}).chance_of("damage_taken", 0),
             WithinAbs(1 - 0.03 * 0.97, 1e-12));
}

TEST_CASE("the first rank that fits is given") {
  const auto has_rank = [](const std::vector<int>& ours, const std::vector<int>& theirs,
                           const std::string& rank) {
    const auto carriers = [](const std::vector<int>& hps) {
      Ships ships;
      ships.reserve(hps.size());
      for (const int hp : hps) ships.push_back(carrier(hp));
      return ships;
    };
    return battle_of(carriers(ours), carriers(theirs)).share("rank", rank) == 1;
  };
  CHECK(has_rank({1}, {0, 0}, "S"));
  CHECK(has_rank({1}, {100, 100, 0, 0, 0, 0}, "A"));
  CHECK(has_rank({1}, {100, 100, 100, 0, 0, 0}, "D"));
  CHECK(has_rank({1, 1, 0}, {0, 0}, "B"));
  CHECK(has_rank({1, 1, 0}, {0, 100}, "D"));
  CHECK(has_rank({25}, {1}, "D"));
  CHECK(has_rank({26}, {1}, "C"));
  CHECK(has_rank({90}, {74}, "B"));
  CHECK(has_rank({90}, {75}, "C"));
  CHECK(has_rank({90}, {91}, "D"));
  CHECK(has_rank({100}, {100}, "D"));
  CHECK(has_rank({100, 0}, {100}, "E"));
}

TEST_CASE("a fleet that the battle rule does not cover is refused, with what to do") {
  const auto check_refused = [](const Ships& bad, const std::string& advice) {
    CHECK_THROWS_WITH(battle_of(bad, {gunner()}).exact("enemy_sunk"), ContainsSubstring(advice));
    CHECK_THROWS_WITH(battle_of({gunner()}, bad).exact("enemy_sunk"), ContainsSubstring(advice));
  };
  check_refused({}, "1 to 6 ships");
  check_refused(Ships(7, gunner()), "1 to 6 ships");
  check_refused({gunner(), ship_with(R"("type": "SSV", "hp": 9)")}, "does not cover submarines");
  check_refused({ship_with(R"("hp": 0)")}, "max_hp is 0");
  check_refused({carrier(101)}, "above its max_hp");
  check_refused({carrier(0, 100, R"(, "start_hp": 0)")}, "start_hp is 0");
  check_refused({carrier(50, 100, R"(, "start_hp": 49)")}, "between its hp and its max_hp");
}

}  // namespace truehit::test
