#include "engine/scenario/load.h"

#include <map>

#include "tests/scenario/duel_scenario.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

constexpr std::string_view kCoinRule = "input p: real 0..1 = 0.5\noutput heads = chance(p)\n";

std::vector<Scenario> load(const std::vector<std::string>& paths, const Overrides& overrides = {}) {
  return load_scenarios(paths, overrides);
}

// One folder, `game`, that is on no disk.
class FilesInMemory : public Files {
 public:
  using Path = std::filesystem::path;
  std::map<Path, std::string> contents;

  Kind kind(const Path& path) const override {
    if (path == "game") return Kind::kFolder;
    return contents.contains(path) ? Kind::kFile : Kind::kMissing;
  }
  std::string read(const Path& path, SizeLimit) const override { return contents.at(path); }
  std::vector<Path> list(const Path& folder) const override {
    std::vector<Path> paths;
    for (const auto& [path, bytes] : contents) {
      if (path.parent_path() == folder) paths.push_back(path);
    }
    return paths;
  }
};

}  // namespace

TEST_CASE("folders, rules, standard input and suggestions all come through the loader") {
  FilesInMemory files;
  files.contents = {{"game/coin.rule", std::string(kCoinRule)},
                    {"game/toss.json", "{\"rule\": \"coin\", \"name\": \"\x96\x43\"}"},
                    {"-", R"({"rule": "game/coin"})"}};
  const auto load_from_memory = [&](const std::vector<std::string>& paths) {
    return load_scenarios(paths, {}, {&files, "shift-jis"});
  };
  const std::vector<Scenario> scenarios = load_from_memory({"game", "-"});
  CHECK(scenarios.at(0).name == "砲");
  CHECK(scenarios.at(1).name == "stdin");
  CHECK_THROWS_WITH(load_from_memory({"game/tos.json"}),
                    ContainsSubstring("Did you mean `game/toss.json`?"));
  files.contents["-"] = "{";
  CHECK_THROWS_WITH(load_from_memory({"-"}), ContainsSubstring("standard input:1:2:"));
}

TEST_CASE("each bad file of a batch is a diagnostic with its place and its hint") {
  FilesInMemory files;
  files.contents = {{"game/a.json", "{\n \"rulle\": 1}"}, {"game/b.json", "[1 2]"}};
  std::vector<Diagnostic> found;
  try {
    load_scenarios(std::vector<std::string>{"game"}, {}, {&files});
  } catch (const InputError& error) {
    found = error.diagnostics();
  }
  REQUIRE(found.size() == 2);
  CHECK(found[0].place == Place{"game/a.json", 2, 2, 7});
  CHECK(found[0].hint.spelled() == "Did you mean `rule`?");
  CHECK(found[1].place == Place{"game/b.json", 1, 4, 1});
}

TEST_CASE("a description says which inputs were changed") {
  CHECK(duel(R"("note": "At aim 50.")", {.assignments = {"aim=20"}}).description ==
        "At aim 50.\nChanged for this run: aim=20");
}

TEST_CASE("a folder is searched in order, and rules are found beside each file") {
  const TempDir folder;
  folder.write("coin.rule", kCoinRule);
  folder.write("z.JSON", R"({"rule": "coin.rule"})");
  folder.write("a/m.json", R"({"rule": "..\\coin.rule"})");
  folder.write("b.json", "\xEF\xBB\xBF{\"rule\": \"coin.rule\",\r\n\"name\": \"café\"}\r\n");
  folder.write("._b.json", "junk");
  folder.write(".vscode/settings.json", "{}");

  const std::vector<Scenario> scenarios = load({folder.path()});
  REQUIRE(scenarios.size() == 3);
  CHECK(scenarios[0].name == "m");
  CHECK(scenarios[0].path == folder.path() / "a/m.json");
  CHECK(scenarios[1].name == "café");
  CHECK(scenarios[2].rule == scenarios[1].rule);
}

TEST_CASE("bare rules run with assignments, each of which applies where its input exists") {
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
               "d.json:1:10: in rule:\ninline rule:1:12: ", "e.json:1:1: this is a run's results",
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
