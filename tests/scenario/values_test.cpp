#include "engine/scenario/values.h"

#include "tests/scenario/duel_scenario.h"
#include "tests/support/catch.h"

namespace truehit::test {

TEST_CASE("values read the same however they are spelled") {
  const std::string inputs = GENERATE(
      as<std::string>{},
      R"("aim": 20, "crit": 0.85, "hero.blind": true, "hero.stance": "rush", "gear": [{"type": 5}])",
      R"("aim": 20.0, "crit": "85%", "hero": {"blind": "Yes", "stance": "RUSH", "note": "x"}, )"
      R"("gear": [{"stars": 0, "type": "5", "note": "y"}])",
      R"("aim": " 20", "crit": 85e-2, "hero": {"blind": 1}, "hero.stance": "Rush ", )"
      R"("gear": [{"type": 5.0,},], "description": "z")");
  CHECK(inputs_of(duel("\"inputs\": {" + inputs + "}")) ==
        R"(aim=20 crit=0.85 hero.blind=true hero.stance=rush gear=[{"type":5,"stars":0}])");
}

TEST_CASE("a value's text reads back as that value") {
  const Rule rule =
      compile_rule({"r", R"(input bag: list of { size: "small" | "Big", p: real, on: bool }
                                          output n = sum(item.p for item in bag))"});
  const std::string text =
      R"([{"size":"Big","p":1e-07,"on":false},{"size":"small","p":-2,"on":true}])";
  const InputValue bag = parse_input(rule, rule.inputs[0], text);
  REQUIRE(bag.cells.size() == 6);
  CHECK(bag.cells[1] == 1e-7);
  CHECK(input_text(rule, rule.inputs[0], bag) == text);
}

TEST_CASE("a slash is no fraction in a choice, or in a cell that may hold a date") {
  const Rule rule = compile_rule({"r", R"(input size: "1/2" | "3/4"
                                          input p: real
                                          output big = size == "3/4" and p > 0)"});
  CHECK(input_text(rule, rule.inputs[0],
                   parse_input(rule, rule.inputs[0], "3/4", Fractions::kRefused)) == "3/4");
  CHECK(parse_input(rule, rule.inputs[1], "3/4").scalar == 0.75);
  CHECK_THROWS_WITH(parse_input(rule, rule.inputs[1], "3/4", Fractions::kRefused),
                    "expected a number, but found `3/4`.");
}

TEST_CASE("only a built-in rule's real from 0 to 100 refuses a percent sign") {
  for (const char* value : {"80%", "20,80%", "0..80%:0.1"}) {
    CHECK_THROWS_WITH(parse_scenario(R"({"rule": "kancolle-night-hit"})", "a.json",
                                     {.assignments = {std::string("target.fuel=") + value}}),
                      ContainsSubstring("Write 80 for 80 out of 100, or 0.8 if"));
  }
  CHECK(inputs_of(parse_scenario(R"({"rule": ["input boost: real 0..100", "output x = boost"],
                                     "inputs": {"boost": "150%"}})")) == "boost=1.5");
}

TEST_CASE("setting one record of a list is refused, with where that can be done") {
  CHECK_THAT(
      duel_error(R"("name": "a")", {.assignments = {"gear[1].stars=3"}}),
      ContainsSubstring("`gear` can be set here only as a whole") && ContainsSubstring("`import`"));
}

TEST_CASE("a value that does not fit its input is refused") {
  const auto [inputs, message] = GENERATE(table<std::string, std::string>({
      {R"("aim": -1)",
       "2:19: inputs.aim: expected a whole number from 0 to 100000, but found `-1`."},
      {R"("aim": 20.0000000000000001)", "expected a whole number"},
      {R"("aim": true)", "but found `true`"},
      {R"("aim": null)", "but found `null`"},
      {R"("aim": "100%")", "Work out how many points"},
      {R"("hp_percent": "50%")", "Leave out the % sign"},
      {R"("crit": 85)", R"(For a percentage, write "85%")"},
      {R"("crit": "0,5")", "a point for decimals"},
      {R"("hero.blind": 2)", "expected true or false"},
      {R"("hero.stance": "gaurd")", "Did you mean `guard`?"},
      {R"("gear": [{"type": 1, "star": 1}])", "gear[0].star: `gear` has no field `star`. Did you"},
      {R"("gear": [{"stars": 1}])", "gear[0]: the key `type` is missing"},
      {R"("gear": [{"type": [1]}])", "gear[0].type: expected a whole number from 1 to 9"},
      {R"("gear": [{"type": 1, "stars": 9007199254740993}])", "expected a whole number"},
      {R"("gear": {"type": 1})", "expected a list"},
  }));
  CHECK_THAT(duel_error("\"inputs\": {" + inputs + "}"), ContainsSubstring(message));
}

}  // namespace truehit::test
