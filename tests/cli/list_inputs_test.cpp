// Nested list inputs, through each command that shows or stores one.
#include <nlohmann/json.hpp>

#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

constexpr const char* kFleetRule = R"(input level: int = 2
input foes: list of int 1.. = [30, 25]
input fleet: list of { hp: int = 3 * level, guns: list of { power: int = 1 } = [] } = []
output total = sum(foes) + sum(ship.hp + sum(gun.power for gun in ship.guns) for ship in fleet)
output hit = chance(1 / len(foes))
)";

// Runs a line of bash beside fleet.rule, with $FLEET set to two ships.
CommandResult with_fleet(const std::string& line) {
  const TempDir folder;
  folder.write("fleet.rule", kFleetRule);
  return run_shell(line, {.folder = folder.path(),
                          .environment = {R"(FLEET=fleet=[{},{"hp":1,"guns":[{},{"power":4}]}])"}});
}

}  // namespace

TEST_CASE("a result has a nested list as it was set") {
  const std::string run = R"(truehit run fleet.rule --set "$FLEET" --set 'foes=[7,8]' --trials 10)";
  const auto result = nlohmann::json::parse(with_fleet(run + " --format json").out)["cases"][0];
  CHECK(result["inputs"] == nlohmann::json::parse(R"({"foes": [7, 8],
      "fleet": [{}, {"hp": 1, "guns": [{"power": 1}, {"power": 4}]}]})"));
  CHECK(result["outputs"]["total"]["exact"] == 7 + 8 + 3 * 2 + 1 + 1 + 4);
  CHECK_THAT(with_fleet(run + " --format csv").out,
             ContainsSubstring(R"("[7, 8]","; hp=1 guns=[{power: 1}, {power: 4}]")"));
}

TEST_CASE("a diff reads nested lists back, and names only those that changed") {
  const CommandResult result = with_fleet(R"(
      truehit run fleet.rule --set "$FLEET" --set 'foes=[7,8]' --trials 0 --format json > a.json
      truehit run fleet.rule --set "$FLEET" --set 'foes=[7,9]' --trials 0 --format json > b.json
      truehit diff a.json b.json)");
  CHECK_THAT(result.out, ContainsSubstring("[7, 8]") && ContainsSubstring("[7, 9]") &&
                             !ContainsSubstring("power"));
}

TEST_CASE("a checkpoint tells lists apart by any inner value") {
  const auto resume_with = [](const std::string& guns) {
    return with_fleet(R"(run() { truehit run fleet.rule --trials 10 --checkpoint saved "$@"; }
        run --set "$FLEET" && run --set 'fleet=[{},{"hp":1,"guns":)" +
                      guns + "}]'");
  };
  CHECK(resume_with(R"([{"power":1},{"power":4}])").status == 0);
  CHECK_THAT(resume_with(R"([{"power":4},{}])").err, ContainsSubstring("their inputs"));
}

TEST_CASE("a log's cell holds a list of numbers") {
  const CommandResult result = with_fleet(R"(
      printf '{"foes": [1], "hit": true}\n{"foes": [1, 2, 3, 4], "hit": false}\n{"hit": true}\n' > log.jsonl
      truehit fit fleet.rule log.jsonl --outcome hit)");
  CHECK(result.status == 0);
  CHECK_THAT(result.out, ContainsSubstring("foes=[30,25] in 1 row"));
}

TEST_CASE("a rule's nested lists are described with their defaults") {
  CHECK_THAT(with_fleet("truehit rules fleet.rule").out,
             ContainsSubstring("list of int 1.., default [30, 25]") &&
                 ContainsSubstring("{hp: int = 3 * level, guns: list of {power: int = 1} = []}"));
  const auto inputs =
      nlohmann::json::parse(with_fleet("truehit rules fleet.rule --format json").out)["inputs"];
  CHECK(inputs[1]["of"]["type"] == "int");
  CHECK(inputs[1]["default"] == nlohmann::json::parse("[30, 25]"));
  CHECK(inputs[2]["fields"][0]["default_text"] == "3 * level");
  CHECK(inputs[2]["fields"][1]["fields"][0]["default"] == 1);
}

}  // namespace truehit::test
