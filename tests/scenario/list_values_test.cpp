#include "engine/scenario/list_values.h"

#include "engine/evaluate/describe.h"
#include "tests/scenario/duel_scenario.h"
#include "tests/support/catch.h"
#include "tests/support/rule_text.h"

namespace truehit::test {
namespace {

Scenario with_lists(const std::string& rest, const Overrides& overrides = {}) {
  const std::string rule = R"({"rule": ["input xs: list of int 0..6 = []", "output n = 1",
      "input grid: list of list of bool = []", "input kinds: list of \"a\" | \"b\" = []"])";
  return parse_scenario(rule + rest + "}", "lists.json", overrides);
}

}  // namespace

TEST_CASE("nested lists lie flat, and read back from their text") {
  const Rule rule = rule_from(R"(input ships: list of {
    hp: int = 9, left: int = hp, gear: list of { kind: "gun" | "radar", stars: list of real } = []
  })");
  const Input& ships = rule.inputs[0];
  const InputValue value = parse_input(rule, ships, R"([{},
      {"gear": [{"stars": [0.5, "1/4"], "kind": "RADAR"}, {"kind": "gun", "stars": []}], "left": 3}])");
  CHECK(value.cells == std::vector<double>{9, kLeftOut, kLeftOut, 9, 3, 2, 1, 2, 0.5, 0.25, 0, 0});
  const std::string text = input_text(rule, ships, value);
  CHECK(text == R"([{"hp":9},{"hp":9,"left":3,"gear":[{"kind":"radar","stars":[0.5,0.25]},)"
                R"({"kind":"gun","stars":[]}]}])");
  CHECK(parse_input(rule, ships, text) == value);
  CHECK(plain_text(describe_input(rule, ships, value)) ==
        "[{hp: 9}, {hp: 9, left: 3, gear: [{kind: radar, stars: [0.5, 0.25]}, "
        "{kind: gun, stars: []}]}]");
}

TEST_CASE("a record may leave out every field") {
  const Rule rule = rule_from("input n: int\ninput xs: list of list of { a: int = n }");
  const std::string text = R"([[{},{"a":1}],[]])";
  CHECK(input_text(rule, rule.inputs[1], parse_input(rule, rule.inputs[1], text)) == text);
}

TEST_CASE("a default that is written out is known without a case") {
  const Rule rule = rule_from(
      "input a: list of list of int = [[4, 5], []]\n"
      "input b: list of int = [1, len(a)]");
  CHECK(written_default(rule.inputs[0]) == InputValue{.cells = {2, 4, 5, 0}});
  CHECK_FALSE(written_default(rule.inputs[1]));
}

TEST_CASE("a list input's brackets are one value, and commas between lists sweep it") {
  const auto set = [](const std::string& text) { return with_lists("", {.assignments = {text}}); };
  CHECK(ids_of(set("xs=[1,2,3]")) == Ids{"lists"});
  CHECK(inputs_of(set("xs=[1, 2, 3]")) == "xs=[1,2,3]");
  CHECK(inputs_of(set("grid=[[1],[]]")) == "grid=[[true],[]]");
  CHECK(ids_of(set("xs=[1,2], [], [3]")) ==
        Ids{"lists[xs=[1,2]]", "lists[xs=[]]", "lists[xs=[3]]"});
  CHECK(ids_of(with_lists(R"(, "sweep": {"kinds": [["A"], ["b", "a"]]})")) ==
        Ids{R"(lists[kinds=["a"]])", R"(lists[kinds=["b","a"]])"});
}

TEST_CASE("a list that does not fit its input is refused at its element") {
  const auto [rest, setting, message] = GENERATE(table<std::string, std::string, std::string>({
      {R"(, "inputs": {"xs": [1, 7]})", "xs=[]", "xs[1]: expected a whole number from 0 to 6"},
      {R"(, "inputs": {"xs": [[1], [2]]})", "xs=[]", "xs[0]: expected a whole number"},
      {R"(, "inputs": {"grid": [[true], false]})", "xs=[]", "grid[1]: expected a list"},
      {R"(, "sweep": {"xs": [1, 2]})", "xs=[]", "move it to `inputs`"},
      {"", "xs=1,2,3", "such as [1,2,3]"},
      {"", "xs=3", "such as [1,2,3]"},
      {"", "kinds=[a,b]", R"(such as ["a"]. In a shell, put it in single quotes.)"},
      {"", "xs=[1],[9]", "from 0 to 6"},
  }));
  const std::string members = rest;
  const Overrides overrides{.assignments = {setting}};
  CHECK_THAT(input_error_of([&] { with_lists(members, overrides); }), ContainsSubstring(message));
}

TEST_CASE("the limit on a list's values counts those of its inner lists") {
  // Each record is 1,000 values, though its text is short.
  const Rule rule =
      rule_from("input xs: list of list of {" + numbered_copies("a@: int = 0,", 1000) + "}");
  const auto read = [&](int records) {
    const std::string half = "[" + numbered_copies("{},", records / 2) + "]";
    return input_error_of([&] { parse_list(rule, rule.inputs[0], "[" + half + "," + half + "]"); });
  };
  CHECK(read(998) == "no error");
  CHECK_THAT(read(1000), ContainsSubstring("the limit for a list is 1,000,000 values"));
}

}  // namespace truehit::test
