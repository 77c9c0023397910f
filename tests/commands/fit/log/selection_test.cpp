// Choosing and grouping rows, and which rows an input bears on.
#include <cmath>
#include <map>

#include "tests/commands/fit/fitted.h"

namespace truehit::test {
namespace {

// Of the ten rolls, six hit, and two of those are critical.
ScenarioText blow_scenario() {
  return scenario_of(R"(input aim: int 0..10 = 6
let roll = randint(1, 10)
output shown = aim * 10
output hit = roll <= aim
output critical = roll <= 2
output damage = roll / 10 given roll <= aim
output side = if roll <= 5 then "left" else "right"
formula critical = 0.2)");
}

TEST_CASE("rows chosen by another output are tested against the chance given its value") {
  const auto [column, cells, value, expected] =
      GENERATE(table<std::string, std::string, std::string, double>({
          {"hit", "1,0\nyes,1\nTRUE,0\n0,0\n", "1", 3 * 2.0 / 6},
          {"output.hit", "1,1\n0,0\n0,0\n", "no", 0},
          {"Side", "left,1\nLeft,0\nright,0\n", "left", 2 * 2.0 / 5},
          {"damage", "0.2,1\n0.3,0\n", "0.2", 1},
          {"damage", ",0\n0.1,1\n", "", 0},
          {"shown", "60,1\n60,0\n", "60", 2 * 0.2},
      }));
  CAPTURE(column, value);
  const FitResult result = fitted(blow_scenario(), column + ",critical\n" + cells,
                                  {.outcome = "critical", .where = {column + "=" + value}});
  CHECK_THAT(total_of(result).expected, WithinAbs(expected, 1e-12));
  CHECK(result.passed());
  CHECK(result.log.given.empty() == (column == "shown"));
}

TEST_CASE("groups by another output are each tested against the chance given its value") {
  const FitResult result =
      fitted(blow_scenario(), "landed,critical,trials\n1,200,600\n0,0,400\n,2,10\n",
             {.outcome = "critical", .by = {"landed"}, .column = {"landed=hit"}});
  std::map<std::string, double> expected;
  for (const GroupTest& group : result.fit.events.front().groups)
    expected[group.value] = group.test.expected;
  CHECK_THAT(expected.at("1"), WithinAbs(200, 1e-9));
  CHECK(expected.at("0") == 0);
  CHECK_THAT(expected.at(""), WithinAbs(2, 1e-9));
  CHECK(result.passed());
  REQUIRE(result.fit.filled.size() == 1);
  CHECK(result.fit.filled.front().name == "aim");
}

TEST_CASE("an unknown, a rival and an outcome's own `given` all work with a chosen output") {
  const FitResult result = fitted(
      blow_scenario(), "hit,critical,trials\n1,500,1000\n",
      {.outcome = "critical", .unknown = {"aim=1..10"}, .against = {"aim=8"}, .where = {"hit=1"}});
  CHECK(result.fit.unknowns.at(0).value == ScalarValue(4.0));
  CHECK_THAT(result.against.at(0).rival.events.at(0).total.expected, WithinAbs(250, 1e-9));

  const FitResult damage = fitted(blow_scenario(), "hit,damage\n1,0.3\n0,\n1,0.6\n",
                                  {.outcome = "damage", .by = {"hit"}});
  CHECK_THAT(damage.fit.log_likelihood, WithinAbs(2 * std::log(1.0 / 6), 1e-12));
}

TEST_CASE("an output that shares no draw with the outcome leaves its formula in use") {
  // The solver has no value for a product of normals. It is positive half the time.
  const ScenarioText storm = scenario_of(R"(input mean: real = 0
let centre = mean * 2
let rain = chance(0.3)
var swing = normal(centre, 1)
output wet = rain and centre == 0
output hit = swing * normal(centre, 1) > 0
if rain { swing = 0 }
output calm = swing == 0
formula hit = 0.5)");
  const std::string log = "wet,calm,hit,trials\n1,1,52,100\n0,0,110,200\n";
  CHECK(total_of(fitted(storm, log, {.outcome = "hit", .where = {"wet=1"}})).expected == 50);
  CHECK(total_of(fitted(storm, log, {.outcome = "hit", .by = {"wet"}})).expected == 150);
  CHECK_THAT(input_error_of([&] { fitted(storm, log, {.outcome = "hit", .by = {"calm"}}); }),
             ContainsSubstring("cannot be worked out"));
}

TEST_CASE("a draw is shared through a branch, a loop, a function or a `given`") {
  // In each, `hit` is certain among the rows with `seen`.
  const std::string rule = GENERATE(
      "let a = chance(0.5)\nvar b = false\nif a { b = true }\noutput hit = b\noutput seen = a",
      "let n = randint(0, 1)\nvar b = false\nfor i in 1..n { b = true }\noutput hit = b\n"
      "output seen = n == 1",
      "fn toss() = chance(0.5)\nlet a = toss()\noutput hit = a\noutput seen = a",
      "let a = chance(0.5)\noutput hit = a\noutput seen = true given a",
      "var a = false\nvar b = false\nif chance(0.5) { a = true; b = true }\noutput hit = a\n"
      "output seen = b");
  CAPTURE(rule);
  const FitResult result = fitted(scenario_of(rule), "seen,hit,trials\n1,40,40\n",
                                  {.outcome = "hit", .where = {"seen=1"}});
  CHECK(total_of(result).expected == 40);
}

TEST_CASE("rows cannot be chosen or grouped by the outcome itself") {
  FitRequest request = GENERATE(FitRequest{.where = {"Hit=1"}}, FitRequest{.by = {"hit"}});
  request.outcome = "hit";
  CHECK_THAT(input_error_of([&] { fitted(blow_scenario(), "hit\n1\n0\n", request); }),
             ContainsSubstring("names the outcome `hit`") && ContainsSubstring("another column"));
}

TEST_CASE("cells are grouped and chosen by what they mean") {
  const ScenarioText coin = scenario_of(R"(input form: "a_b" | "on" | "yes" = "on"
output hit = chance(if form == "on" then 0.5 else 0.4))");
  // The cells of a column, its number of groups, and how many cells mean what the first does.
  const auto [cells, groups, like_first] =
      GENERATE(table<std::vector<std::string>, std::size_t, unsigned>({
          {{"yes", "TRUE", "1", "no", "0.0", ""}, 3, 3},
          {{"Y", "N", "y"}, 2, 2},
          {{"F", "N", "A", "f"}, 3, 2},
          {{"on", "yes", "ON"}, 2, 2},
          {{"a_b", "A B", "'a_b", "on"}, 2, 3},
          {{"1000", "1e3", "1 000", "１０００", "-1000"}, 2, 4},
      }));
  std::string log = "tag,hit\n";
  for (const std::string& cell : cells) log.append(cell) += ",1\n";
  CAPTURE(log);
  CHECK(fitted(coin, log, {.by = {"tag"}}).fit.events.front().groups.size() == groups);
  CHECK(fitted(coin, log, {.where = {"tag=" + cells.front()}}).attempts == like_first);
}

TEST_CASE("a default counts only in the rows whose chances it goes into") {
  const ScenarioText strike = scenario_of(R"(input night: bool
input foe: "orc" | "elf" | "bat"
input base: real = 0.5
input against_orc: real = 1.1
input dark: real = 0.8
input moon: real = 0.9
input wings: real = 0.7
input luck: real = 1
input power: int = 6
require power > 0, "no power"
fn at_night(scale) {
  let bonus = if foe in ["orc"] then against_orc else 1
  return if night then scale * bonus else 1
}
let flying = wings * luck
var p = base * at_night(dark)
if foe == "bat" { p = p * flying }
let glow = moon
output hit = chance(p)
output damage = dice(1, power) * glow
formula hit = p)");
  const FitResult result =
      fitted(strike, "night,foe,luck,hit\n1,orc,,1\n1,elf,,1\n0,orc,,1\n0,bat,,0\n1,bat,1,0\n",
             {.outcome = "hit", .exact = GENERATE(false, true)});
  std::map<std::string, std::uint64_t> rows;
  for (const FilledInput& input : result.fit.filled) rows[input.name] = input.rows;
  const std::map<std::string, std::uint64_t> expected{
      {"base", 5}, {"against_orc", 1}, {"dark", 3}, {"wings", 2}, {"luck", 1}};
  CHECK(rows == expected);
}

TEST_CASE("a default counts in every row where a draw may choose its branch") {
  const ScenarioText strike = scenario_of(R"(input crit: real = 0.9
input tries: int = 2
var landed = false
for i in 1..tries { if chance(0.1) { landed = chance(crit) } }
output hit = landed)");
  CHECK(fitted(strike, "hit\n1\n0\n").fit.filled.size() == 2);
}

}  // namespace
}  // namespace truehit::test
