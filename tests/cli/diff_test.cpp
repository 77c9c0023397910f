#include <fmt/format.h>

#include <filesystem>
#include <string>

#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

// A folder with a scenario and its result, old.json.
class WithBaseline {
 protected:
  WithBaseline() {
    folder_.write("s.json", R"json({"name": "=1+1 <script>alert(1)</script>", "trials": 1000,
        "rule": ["input sides: int = 6", "output damage = dice(2, sides)"]})json");
    REQUIRE(shell("truehit run s.json --out old.json").status == 0);
  }

  CommandResult shell(const std::string& line) const {
    return run_shell(line, {.folder = folder_.path()});
  }
  std::string text(const std::string& name) const { return read_file(folder_.path() / name); }

 private:
  TempDir folder_;
};

TEST_CASE_METHOD(WithBaseline, "a move is reported in every format, and a name stays text") {
  REQUIRE(shell("truehit run s.json --set sides=8 --out new.json").status == 0);
  const std::string command = GENERATE(std::string("truehit diff old.json new.json"),
                                       "truehit run s.json --set sides=8 --baseline old.json");
  const CommandResult result = shell(command + " --out d.html --out d.csv --out d.md --out d.xml");
  CHECK(result.status == 1);
  CHECK_THAT(result.out, ContainsSubstring("+2") && ContainsSubstring("sides: not set -> 8"));
  CHECK_THAT(text("d.html"), ContainsSubstring("<svg") &&
                                 ContainsSubstring("&lt;script&gt;alert") &&
                                 !ContainsSubstring("<script>alert"));
  CHECK_THAT(text("d.csv"), ContainsSubstring("'=1+1") && ContainsSubstring(",exact,moved,"));
  CHECK_THAT(text("d.md"), ContainsSubstring("Moved") && !ContainsSubstring(" <script>alert"));
  CHECK_THAT(text("d.xml"),
             ContainsSubstring("damage moved from 7 to 9") && !ContainsSubstring("<script>"));
}

TEST_CASE_METHOD(WithBaseline, "a baseline is compared before the same run replaces it") {
  const std::string command = "truehit run s.json --set sides=8 --baseline old.json --out old.json";
  CHECK(shell(command).status == 1);
  CHECK(shell(command).status == 0);
}

TEST_CASE_METHOD(WithBaseline, "a run with a faulty case does not replace its baseline") {
  const std::string before = text("old.json");
  CHECK(shell("truehit run s.json --set sides=0 --baseline old.json --out ./old.json").status == 2);
  CHECK(text("old.json") == before);
  CHECK_THAT(text("old.partial.json"), ContainsSubstring("\"error\":"));
}

TEST_CASE_METHOD(WithBaseline, "with a baseline, JSON is still the run's result") {
  const CommandResult result =
      shell("truehit run s.json --set sides=8 --baseline old.json --format json > new.json");
  CHECK(result.status == 1);
  CHECK_THAT(result.err, ContainsSubstring("CHANGED in 1 of 1 case."));
  CHECK(shell("truehit diff new.json new.json").status == 0);
  CHECK_THAT(shell("truehit diff old.json new.json --format json").out,
             ContainsSubstring(R"("output":"damage","figure":"mean","before":)"));
}

TEST_CASE_METHOD(WithBaseline, "a bad baseline or option changes no file") {
  const std::string kept = text("old.json");
  for (const char* arguments :
       {"diff old.json old.json --out old.json", "diff old.json s.json", "diff old.json",
        "diff old.json old.json --tolerance -1", "run s.json --baseline none.json --out old.json",
        "run s.json --tolerance 0.1 --out old.json"}) {
    CAPTURE(arguments);
    CHECK(shell(fmt::format("truehit {}", arguments)).status == 2);
  }
  CHECK(text("old.json") == kept);
}

TEST_CASE("the chance of a `given` is charted under its own title") {
  const TempDir folder;
  const auto run_with = [&](const std::string& chance, const std::string& options) {
    folder.write("a.rule", "output crit = chance(0.5) given chance(" + chance + ")");
    return run_shell("truehit run a.rule --trials 0 " + options, {.folder = folder.path()}).out;
  };
  run_with("0.5", "--out old.json");
  CHECK_THAT(run_with("0.7", "--baseline old.json --format html"),
             ContainsSubstring("given of crit, before and after") &&
                 !ContainsSubstring(">crit, before and after"));
}

TEST_CASE("the shipped scenarios match their baseline") {
  const CommandResult result =
      run_truehit({"run", "scenarios/basics", "scenarios/kancolle", "scenarios/ohrrpgce",
                   "--trials", "0", "--baseline", "tests/baseline/scenarios.json"},
                  {.folder = source_dir()});
  INFO("If the change is meant, run tools/baseline.\n"
       << result.out.substr(std::min(result.out.rfind("Passed"), result.out.size())) << result.err);
  CHECK(result.status == 0);
  CHECK_THAT(result.out, !ContainsSubstring(" added"));
}

TEST_CASE("a result, scenario and rule of format 1 still open, and mean the same") {
  const Launch there{.folder = source_dir() / "tests/baseline/format-1"};
  for (const char* how : {"--trials 0", "--no-exact"}) {
    const CommandResult result =
        run_shell(fmt::format("truehit run scenario.json --baseline result.json {}", how), there);
    CHECK(result.status == 0);
    CHECK_THAT(result.out, ContainsSubstring("Unchanged in 3 cases."));
  }
}

}  // namespace
}  // namespace truehit::test
