#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "engine/rule/compile.h"
#include "tests/scenarios/matchup.h"
#include "tests/scenarios/night_model.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

// Its accuracy term is 69 + 18 + 3 = 90, against an evasion term of 30.
Matchup plain_strike(const Rule& rule) {
  Matchup matchup(rule);
  matchup.set("attacker.level", 81).set("attacker.luck", 4);
  return matchup.set("target.evasion", 28).set("target.luck", 2);
}

std::vector<std::string> log_cells(const std::string& line) {
  std::vector<std::string> cells;
  std::istringstream stream(line);
  for (std::string cell; std::getline(stream, cell, ',');) {
    cells.push_back(cell);
  }
  return cells;
}

}  // namespace

TEST_CASE("kancolle-night-hit equals the formula in plain C++") {
  const Rule rule = load_rule("kancolle-night-hit");
  Picker pick(4);
  for (int round = 0; round < 1000; ++round) {
    NightBattle battle = random_battle(pick);
    for (int slots = pick.between(0, 5); slots > 0; --slots) {
      battle.gear.push_back({pick.of<int>({1, 2, 3, 4, 6, 50, 90, 520}),
                             pick.one_in(8) ? pick.between(93, 95) : pick.between(1, 46),
                             pick.between(-2, 6), 0, pick.between(0, 10)});
    }
    const auto kind = pick.of<std::string>({"normal", "double_attack", "mixed_torpedo", "torpedo",
                                            "mixed_gun", "main_gun", "gtr", "tlr", "tlt", "tdl",
                                            "nelson_touch", "night_zuiun"});
    const int star_shell = pick.between(0, 1);
    const int after_zuiun = pick.between(0, 1);
    const Triggers triggers{pick.between(0, 3), star_shell + after_zuiun > 0, pick.one_in(2)};
    Matchup matchup = night_matchup(rule, battle);
    matchup.set("attack", kind).set("contact", triggers.contact).set("star_shell", star_shell);
    matchup.set("after_zuiun", after_zuiun).set("searchlight", triggers.searchlight ? 1 : 0);

    INFO(matchup.describe());
    const StrikeTerms terms = strike_terms(battle, triggers, kind);
    CHECK(matchup.exact("accuracy") == terms.accuracy);
    CHECK(matchup.exact("evasion") == terms.evasion);
    CHECK_THAT(100 * matchup.exact("hit"), WithinAbs(terms.hit_percent, 1e-10));
    CHECK_THAT(100 * matchup.formula("hit"), WithinAbs(terms.hit_percent, 1e-10));
    CHECK_THAT(100 * matchup.exact("critical"), WithinAbs(terms.critical_percent, 1e-10));
    CHECK_THAT(100 * matchup.formula("critical"), WithinAbs(terms.critical_percent, 1e-10));
  }
}

TEST_CASE("night floors are those of exact arithmetic") {
  const Rule rule = load_rule("kancolle-night-hit");
  // In doubles, 90 * 0.7 and 45 * 1.4 are both a little under 63.
  CHECK(plain_strike(rule).set("attacker.formation", "diamond").exact("accuracy") == 63);
  CHECK(plain_strike(rule).set("attacker.fit", -15).set("target.morale", 0).formula("hit") == 0.64);
}

TEST_CASE("a night hit rate lies between 8% and 97%") {
  const Rule rule = load_rule("kancolle-night-hit");
  CHECK(plain_strike(rule).set("attack", "main_gun").formula("hit") == 0.97);
  Matchup hopeless = plain_strike(rule).set("attacker.fit", -200);
  CHECK(hopeless.formula("hit") == 0.11);
  CHECK(hopeless.set("target.morale", 100).formula("hit") == 0.08);
}

TEST_CASE("a cruising formation on either side implies a combined battle") {
  const Rule rule = load_rule("kancolle-night-hit");
  Matchup matchup = plain_strike(rule).set("attacker.morale", 53);
  CHECK(matchup.exact("accuracy") == 90);
  CHECK(matchup.set(GENERATE("attacker.formation", "target.formation"), "cf4").exact("accuracy") ==
        108);
}

TEST_CASE("stars on unconfirmed gear count only when a case says so") {
  const Rule rule = load_rule("kancolle-night-hit");
  Matchup matchup = plain_strike(rule).set("attacker.gear", R"([{"type": 43, "stars": 9}])");
  CHECK(matchup.exact("accuracy") == 90);
  CHECK(matchup.set("per_star.unconfirmed", 1.3).exact("accuracy") == 93);
}

TEST_CASE("a constant that the study does not know says so, until it is set") {
  struct Unknown {
    std::string input;
    std::string formation;
    std::string constant;
  };
  const Unknown unknown =
      GENERATE(Unknown{"attacker.formation", "cf1", "mod_formation.accuracy.cf1"},
               Unknown{"target.formation", "cf1", "mod_formation.evasion.cf1"},
               Unknown{"target.formation", "cf2", "mod_formation.evasion.cf2"});
  const Rule rule = load_rule("kancolle-night-hit");
  Matchup matchup = plain_strike(rule).set(unknown.input, unknown.formation);
  CHECK_THROWS_WITH(matchup.exact("hit"), ContainsSubstring(unknown.constant) &&
                                              ContainsSubstring("The study does not know"));
  CHECK(matchup.set(unknown.constant, 1).formula("hit") == 0.61);
}

TEST_CASE("real night strikes have the expected numbers of hits and criticals") {
  std::ifstream log(shared_dir() / "kancolle" / "night-strikes.csv");
  SKIP_UNLESS(log.is_open(), "the log of real strikes is missing");
  const Rule rule = load_rule("kancolle-night-hit");
  std::string line;
  std::getline(log, line);
  const std::vector<std::string> names = log_cells(line);
  double grouped = 0;
  double criticals = 0;
  double floored = 0;
  double literal = 0;
  while (std::getline(log, line)) {
    const std::vector<std::string> cells = log_cells(line);
    Matchup matchup(rule);
    // Three columns name the battle, and the last two hold the result.
    for (std::size_t column = 3; column + 2 < names.size(); ++column) {
      if (!cells.at(column).empty()) {
        matchup.set(names[column], cells[column]);
      }
    }
    grouped += matchup.formula("hit");
    criticals += matchup.formula("critical");
    floored += matchup.set("evasion_reading", "floored").formula("hit");
    literal += matchup.set("evasion_reading", "literal").formula("hit");
  }
  CHECK_THAT(grouped, WithinAbs(245.60, 1e-9));
  CHECK_THAT(criticals, WithinAbs(44.18, 1e-9));
  CHECK_THAT(floored, WithinAbs(245.76, 1e-9));
  CHECK_THAT(literal, WithinAbs(246.24, 1e-9));
}

}  // namespace truehit::test
