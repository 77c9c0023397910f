#include "engine/api/include/truehit/truehit.h"

#include <stdexcept>

#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

namespace truehit::api {
namespace {

const std::string kDie = R"json({
  "name": "die", "trials": 6000,
  "rule": ["input sides: int = 6", "let roll = randint(1, sides)",
           "output top = roll == sides", "formula top = 1 / sides",
           "output face = roll given roll > 2",
           "output size = if roll > 2 then \"high\" else \"low\""],
  "claims": [{"of": "top", "is": "1/6"}, {"of": "face", "is": 4, "expect": "refuted"}]})json";

// Without the timings, which stand outside the list.
std::string cases_of(const std::string& json) {
  const std::size_t start = json.find("{\"id\"");
  return json.substr(start, json.find('\n', json.rfind("{\"id\"")) - start);
}

}  // namespace

TEST_CASE("a scenario's text gives each kind of figure") {
  const Results results = run_text(kDie);
  CHECK(results.passed);
  REQUIRE(results.cases.size() == 1);
  const Case& die = results.cases[0];
  CHECK((die.id == "die" && die.passed && die.trials == 6000));

  const Output& top = die.output("top");
  CHECK((top.kind == "rate" && top.verdict == "agrees" && top.n == 6000));
  CHECK_THAT(top.figure.exact.value(), WithinRel(1.0 / 6, 1e-12));
  CHECK_THAT(top.figure.formula.value(), WithinRel(1.0 / 6, 1e-12));
  CHECK(top.figure.interval.value().low < top.figure.empirical.value());
  CHECK(top.figure.interval.value().high > top.figure.empirical.value());

  CHECK_THAT(die.output("face").figure.exact.value(), WithinRel(4.5, 1e-12));
  const Share& high = die.output("size").shares.at(0);
  CHECK(high.choice == "high");
  CHECK_THAT(high.figure.exact.value(), WithinRel(4.0 / 6, 1e-12));
  CHECK((die.claims.at(1).of == "face" && die.claims[1].verdict == "refuted"));
  CHECK(die.claims[1].passed);
  CHECK_THROWS_AS(die.output("bottom"), std::out_of_range);
}

TEST_CASE("a scenario's text reads the same with a byte order mark") {
  CHECK(cases_of(run_text("\xEF\xBB\xBF" + kDie).json) == cases_of(run_text(kDie).json));
}

TEST_CASE("a file and options give the JSON that the command line gives") {
  const test::TempDir folder;
  const std::filesystem::path file = folder.write("die.json", kDie);
  const Results results = run_file(
      file, {.set = {"sides=6,8"}, .trials = 500, .seed = 7, .exact = false, .confidence = 0.8});
  const test::CommandResult command =
      test::run_truehit({"run", file, "--set", "sides=6,8", "--trials", "500", "--seed", "7",
                         "--no-exact", "--confidence", "0.8", "--format", "json"});
  CHECK(cases_of(results.json) == cases_of(command.out));
  CHECK_FALSE(results.passed);
  CHECK_FALSE(results.cases.at(1).passed);
}

TEST_CASE("a run can pick, rank and tabulate its cases") {
  const Results results =
      run({.paths = {"die.json"}, .case_name = "d", .sort = "top", .distribution = true},
          {.set = {"sides=8,6"}, .files = {{"die.json", kDie}}});
  CHECK_THAT(results.json, ContainsSubstring(R"("ranking":["die[sides=6]","die[sides=8]"])") &&
                               ContainsSubstring("at_least"));
}

TEST_CASE("bad input throws, and a faulty trial ends only its case") {
  CHECK_THROWS_WITH(run_file("wagre"), ContainsSubstring("Did you mean `wager`?"));
  CHECK_THROWS_AS(run_text("{"), std::runtime_error);
  CHECK_THROWS_AS(run_text(kDie, {.trials = ~std::uint64_t{0}}), std::runtime_error);
  CHECK_THROWS_AS(run_text(kDie, {.alpha = 2}), std::runtime_error);

  const Results results =
      run_text(R"json({"rule": ["input low: int", "output x = 1 / randint(low, 2)"]})json",
               {.set = {"low=0,1"}, .trials = 100});
  CHECK_FALSE(results.cases.at(0).error.empty());
  CHECK(results.cases.at(1).passed);
}

}  // namespace truehit::api
