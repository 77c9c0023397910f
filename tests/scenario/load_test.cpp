#include "engine/scenario/load.h"

#include "tests/scenario/duel_scenario.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

constexpr std::string_view kCoinRule = "input p: real 0..1 = 0.5\noutput heads = chance(p)\n";

std::vector<Scenario> load(const std::vector<std::string>& paths, const Overrides& overrides = {}) {
  return load_scenarios(paths, overrides);
}

}  // namespace

TEST_CASE("a folder is searched in order, and rules are found beside each file") {
  const TempDir folder;
  folder.write("coin.rule", kCoinRule);
  folder.write("z.JSON", R"({"rule": "coin.rule"})");
  folder.write("a/m.json", R"({"rule": "..\\coin.rule"})");
  folder.write("b.json", "\xEF\xBB\xBF{\"rule\": \"coin.rule\",\r\n\"name\": \"caf\xE9\"}\r\n");
  folder.write("._b.json", "junk");
  folder.write(".vscode/settings.json", "{}");

  const std::vector<Scenario> scenarios = load({folder.path()});
  REQUIRE(scenarios.size() == 3);
  CHECK(scenarios[0].name == "m");
  CHECK(scenarios[0].path == folder.path() / "a/m.json");
  CHECK(scenarios[1].name == "café");
  CHECK(scenarios[2].rule == scenarios[1].rule);
}

TEST_CASE("bare rules run with settings, each of which applies where its input exists") {
  const TempDir folder;
  const auto scenarios = load({"ohr-wiki", folder.write("coin.rule", kCoinRule)},
                              {.assignments = {"aim=20", "p=10%,20%"}, .trials = 7});
  REQUIRE(scenarios.size() == 2);
  CHECK(ids_of(scenarios[0]) == Ids{"ohr-wiki"});
  CHECK(inputs_of(scenarios[0]) == "aim=20");
  CHECK(ids_of(scenarios[1]) == Ids{"coin[p=0.1]", "coin[p=0.2]"});
  CHECK(scenarios[1].make_case(1).trials == 7);
}

TEST_CASE("a file with another extension is known by what it holds") {
  const TempDir folder;
  const auto scenarios = load(
      {folder.write("coin.txt", kCoinRule), folder.write("toss.txt", R"({"rule": "coin.txt"})")});
  CHECK(scenarios.at(0).rule->outputs.at(0).name == "heads");
  CHECK(scenarios.at(1).rule->outputs.at(0).name == "heads");
}

TEST_CASE("another rule keeps the cases and their ids") {
  const TempDir folder;
  const std::string changed = folder.write("new.rule", "input aim: int\noutput sure = aim > 0\n");
  const Scenario scenario = duel(R"("sweep": {"aim": [3]})", {.rule = changed});
  CHECK(ids_of(scenario) == Ids{"duel[aim=3]"});
  CHECK(scenario.rule->outputs.at(0).name == "sure");
}

TEST_CASE("every bad file of a batch is reported") {
  const TempDir folder;
  folder.write("all/a.json", "{");
  folder.write("all/b.json", R"({"rule": "ohr-wiki", "name": "same"})");
  folder.write("all/c.json", R"({"rule": "ohr-wiki", "name": "same"})");
  folder.write("all/d.json", R"({"rule": ["output x = y"]})");
  folder.write("all/e.json", R"({"format": 1, "version": "0.1.0", "cases": []})");
  folder.write("all/f.json", R"({"rule": ["let x = 1"]})");
  folder.write("all/g.json", "{}");
  folder.write("none/readme.txt", "");
  folder.write("all/b.jso", "nearer, but no scenario");
  const std::string part =
      GENERATE(as<std::string>{}, "a.json:1:2: the text ends too soon",
               "c.json: the id `same` is also that of a case in",
               "d.json:1:10: rule: ", "e.json:1:1: this is a run's results",
               "f.json: the rule `f` has no `output`", "g.json:1:1: the key `rule` is missing",
               "none: this folder holds no .json scenario", "all/b.json`?",
               "ohr-wkii: no such file, folder or built-in rule. Did you mean `ohr-wiki`?");
  CHECK_THROWS_WITH(load({folder.path() / "all", folder.path() / "none",
                          folder.path() / "all/b.jsn", "ohr-wkii"}),
                    ContainsSubstring(part));
}

TEST_CASE("the limits on cases and on size hold for a batch") {
  const TempDir folder;
  const std::string coin = folder.write("coin.rule", kCoinRule);
  const std::string other = folder.write("other.rule", kCoinRule);
  CHECK_THROWS_WITH(load({coin, other}, {.assignments = {"p=0..0.5:1e-6"}}),
                    ContainsSubstring("other.rule: too many cases: this makes 1,000,002"));

  const std::filesystem::path huge = folder.write("huge.json", "");
  std::filesystem::resize_file(huge, kMaxScenarioBytes + 1);
  CHECK_THROWS_WITH(load({huge}), ContainsSubstring("the limit for a scenario is 64 MB"));
}

}  // namespace truehit::test
