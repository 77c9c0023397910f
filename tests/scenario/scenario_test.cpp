#include "engine/scenario/scenario.h"

#include "tests/scenario/duel_scenario.h"
#include "tests/support/catch.h"

namespace truehit::test {

TEST_CASE("a rule alone is one case with the defaults") {
  const Scenario scenario = duel("");
  REQUIRE(ids_of(scenario) == Ids{"duel"});
  CHECK(inputs_of(scenario).empty());
  CHECK(scenario.make_case(0).trials == 10'000'000);
  CHECK(scenario.make_case(0).seed == 1);
}

TEST_CASE("a case adds to the top of the file") {
  const Scenario scenario = duel(R"(
    "name": "Towel", "description": "Why", "note": ["a", "b"], "$schema": "x",
    "inputs": {"aim": 1, "dodge": 16}, "trials": 1e3, "seed": 18446744073709551615,
    "claims": [{"of": "hit", "min": 0.5}],
    "cases": [
      {"name": "example", "note": "n", "inputs": {"aim": 20}, "claims": [{"of": "damage", "is": 7}]},
      {"trials": "5"}])");
  CHECK(scenario.description == "Why\na\nb");
  REQUIRE(ids_of(scenario) == Ids{"Towel/example", "Towel/2"});
  CHECK(inputs_of(scenario, 0) == "aim=20 dodge=16");
  CHECK(inputs_of(scenario, 1) == "aim=1 dodge=16");

  const Case first = scenario.make_case(0);
  CHECK(first.note == "n");
  CHECK(first.trials == 1000);
  CHECK(first.seed == UINT64_MAX);
  REQUIRE(first.claims.size() == 2);
  CHECK(first.claims[0]->kind == Claim::Kind::kBounds);
  CHECK(scenario.make_case(1).trials == 5);
  CHECK(scenario.make_case(1).claims.size() == 1);
}

TEST_CASE("a later layer wins, for swept inputs too") {
  const std::string text = R"("sweep": {"aim": [1, 2]}, "inputs": {"dodge": 9}, "cases": [
    {"name": "fixed", "inputs": {"aim": 3}, "trials": 6},
    {"name": "own", "sweep": {"aim": [4]}},
    {"name": "more", "sweep": {"dodge": [7]}}])";
  const Scenario plain = duel(text);
  CHECK(ids_of(plain) == Ids{"duel/fixed", "duel/own[aim=4]", "duel/more[aim=1,dodge=7]",
                             "duel/more[aim=2,dodge=7]"});
  CHECK(inputs_of(plain, 0) == "aim=3 dodge=9");
  CHECK(inputs_of(plain, 3) == "aim=2 dodge=7");
  CHECK(plain.make_case(3).entry == 2);

  const Scenario set =
      duel(text, {.assignments = {"aim=1..9", "aim = 60"}, .trials = 0, .seed = 8});
  CHECK(ids_of(set) == Ids{"duel/fixed", "duel/own", "duel/more[dodge=7]"});
  CHECK(inputs_of(set, 0) == "aim=60 dodge=9");
  CHECK(set.make_case(0).trials == 0);
  CHECK(set.make_case(0).seed == 8);

  const Scenario swept = duel(text, {.assignments = {"aim=5,6"}});
  CHECK(swept.case_count() == 6);
  CHECK(inputs_of(swept, 1) == "aim=6 dodge=9");
}

TEST_CASE("a mistake in a scenario names its place and the way out") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {R"("trails": 5)", "duel.json:2:1: trails: unknown key `trails`. Did you mean `trials`?"},
      {R"("cases": [{}, {"inputs": {"dodg": 1}}])",
       "duel.json:2:27: cases[1].inputs.dodg: the rule `duel` has no input `dodg`. Did you mean "
       "`dodge`?"},
      {R"("inputs": {"heor": {"blind": true}})", "Did you mean `hero`?"},
      {R"("inputs": {"hero": {"blnd": true}})", "Did you mean `hero.blind`?"},
      {R"("inputs": {"hero": 1})", "inputs.hero: expected an object"},
      {R"("inputs": {"hero": {"blind": true}, "hero.blind": true})",
       "2:37: inputs.hero.blind: `hero.blind` is repeated"},
      {R"("inputs": {"aim": [1, 2]})", "move it to `sweep`"},
      {R"("cases": [])", "there is no case to run"},
      {R"("cases": [{"seed": 1}])", "unknown key `seed`"},
      {R"("cases": [{"name": "2"}, {}])", "two cases have the id `duel/2`"},
      {R"("name": " ")", "a name cannot be empty"},
      {R"("name": ")" + std::string(20'000, 'x') + "\"", "too long: the limit is"},
      {R"("trials": 1.5)", "2:11: trials: expected a whole number of trials"},
      {R"("trials": 1000000000000001)", "the limit is 1e15 trials"},
      {R"("cases": [{"budget_share": 0}])", "expected a share above 0 and at most 1"},
      {R"("cases": [{"budget_share": "101%"}])", "expected a share above 0 and at most 1"},
      {R"("seed": -1)", "seed: expected a whole number from 0"},
      {R"("\u001b[2J": 1)", "\\x1b[2J: unknown key `\\x1b[2J`"},
  }));
  CHECK_THAT(duel_error(text), ContainsSubstring(message));
}

}  // namespace truehit::test
