#include <cmath>

#include "engine/text/json.h"
#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/gzipped.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

TEST_CASE("fit reads a piped log, reports in every format, and never overwrites its log") {
  const TempDir folder;
  folder.write("coin.rule", "input p: real 0..1 = 0.5\noutput hit = chance(p)\n");
  const CommandResult piped = run_shell(
      "truehit simulate coin.rule --set p=1 --rows 40 | tee log.csv | truehit fit coin.rule - "
      "--unknown p --against p=0.5 --format json --out r.html --out r.md --out r.csv --out r.xml",
      {.folder = folder.path()});
  REQUIRE(piped.status == 0);
  const JsonDocument json("result", piped.out);
  for (const char* count : {"rows", "simulated_rows", "observed", "expected"}) {
    CHECK(json.root().at(count).number() == 40);
  }
  const auto interval = json.root().at("unknowns").at("p").at("interval").elements();
  CHECK_THAT(interval.at(0).number(), WithinAbs(0.95312, 1e-4));  // exp(-1.9207 / 40)
  CHECK(interval.at(1).is(JsonKind::kNull));
  CHECK(json.root().at("against").elements().at(0).at("separable").text() == "true");

  const auto file = [&](const char* name) { return read_file(folder.path() / name); };
  CHECK_THAT(file("r.html"), ContainsSubstring("Calibration of hit"));
  CHECK_THAT(file("r.html"), ContainsSubstring("Likelihood of p"));
  CHECK_THAT(file("r.md"), ContainsSubstring("Simulated"));
  CHECK_THAT(file("r.csv"), ContainsSubstring("total,hit,40,40,40,"));
  CHECK_THAT(file("r.xml"), ContainsSubstring("<testcase"));

  const Launch there{.folder = folder.path()};
  CHECK(run_truehit({"fit", "coin.rule", "log.csv"}, there).status == 1);
  CHECK(run_truehit({"fit", "coin.rule", "log.csv", "--out", "log.csv"}, there).status == 2);
  CHECK(run_truehit({"fit", "coin.rule", "log.csv", "--unknown", "p=1..0"}, there).status == 2);
  CHECK(run_shell("truehit fit coin.rule - --out log.csv < log.csv", there).status == 2);
  CHECK(file("log.csv").starts_with("hit,"));
}

TEST_CASE("fit warns of special night attacks that never miss, and says how many there are") {
  const TempDir folder;
  folder.write("night.json", R"({"rule": "kancolle-night-hit", "inputs": {
      "attacker": {"level": 99, "luck": 20}, "target": {"evasion": 60, "luck": 40}}})");
  const auto warnings = [&](const std::string& log, const std::string& options) {
    folder.write("log.csv", log);
    const CommandResult result =
        run_shell("truehit fit night.json log.csv --outcome " + options, {.folder = folder.path()});
    CHECK(result.status < 2);
    return result.err;
  };
  const std::string log = "attack,hit,trials\nnormal,3,9\n,0,2\ndouble_attack,4,4\n";
  const auto is_warning =
      ContainsSubstring("`hit` is true in all 7 attempts whose `attack` is not `normal`.");
  CHECK_THAT(warnings(log + "torpedo,3,3\n", "hit"),
             is_warning && ContainsSubstring("kancolle-night-logged"));
  CHECK_THAT(warnings(log + "torpedo,3,3\n", "hit --unknown mod_cutin.torpedo"), is_warning);
  CHECK_THAT(warnings("hit,trials\n7,7\n", "hit --set attack=gtr"), is_warning);

  CHECK(warnings(log, "hit").empty());
  CHECK(warnings(log + "torpedo,2,3\n", "hit").empty());
  CHECK(warnings("hit,trials\n7,7\n", "hit").empty());
  CHECK(warnings("attack,critical,trials\ngtr,7,7\n", "critical").empty());
}

TEST_CASE("real poi logs bear out the study, and its double attack, once scratches are modelled",
          "[long]") {
  const std::filesystem::path kancolle = shared_dir() / "kancolle";
  SKIP_UNLESS(std::filesystem::exists(kancolle / "logs/poi"), "the real logs are missing");
  const CommandResult strikes = run_truehit({"import", "kancolle-log", "logs/poi", "--data", "data",
                                             "--master", "samples/master/api_start2.trimmed.json"},
                                            {.folder = kancolle});
  REQUIRE(strikes.status == 0);
  const auto fitted = [&](const std::string& question) {
    const CommandResult result =
        run_shell("truehit fit --format json " + question, {.input = strikes.out});
    return JsonDocument(question, result.out);
  };
  const auto double_attack = [&](const std::string& question) {
    const JsonDocument json = fitted(question + " --unknown mod_cutin.double_attack");
    const auto ends =
        json.root().at("unknowns").at("mod_cutin.double_attack").at("interval").elements();
    return std::pair(ends.at(0).number(),
                     ends.at(1).is(JsonKind::kNull) ? HUGE_VAL : ends.at(1).number());
  };

  for (const std::string outcome : {"seen", "damage"}) {
    const std::string question = "kancolle-night-logged - --outcome " + outcome;
    CAPTURE(question);
    CHECK(fitted(question).root().at("verdict").text() == "fits");
    const auto [low, high] = double_attack(question);
    CHECK(low < 1.1);
    CHECK(high > 1.1);
    CHECK(high < 1.5);
  }
  CHECK(double_attack("kancolle-night-hit - --outcome hit").first > 1.1);
}

TEST_CASE("fit reads a gzipped log as it reads the plain one, and refuses a damaged one") {
  const TempDir folder;
  const Launch there{.folder = folder.path()};
  folder.write("coin.rule", "output hit = chance(0.5)\n");
  folder.write("log.csv.gz", gzipped("hit\n1\n0\n") + gzipped("1\n"));
  folder.write("log.jsonl.gz", gzipped("{\"hit\": 1}\n{\"hit\": 0}\n{\"hit\": 1}\n"));
  for (const std::string log : {"log.csv.gz", "log.jsonl.gz", "- < log.csv.gz"}) {
    const JsonDocument json(log,
                            run_shell("truehit fit --format json coin.rule " + log, there).out);
    CHECK(json.root().at("rows").number() == 3);
    CHECK(json.root().at("observed").number() == 2);
  }

  const auto refusal = [&](const std::string& bytes) {
    folder.write("bad.gz", bytes);
    const CommandResult result = run_truehit({"fit", "coin.rule", "bad.gz"}, there);
    CHECK(result.status == 2);
    return result.err;
  };
  CHECK_THAT(refusal(gzipped("hit\n1\n").substr(0, 20)), ContainsSubstring("is cut off"));
  CHECK_THAT(refusal(gzipped("PK\x03\x04")), ContainsSubstring("bad.gz: this is a workbook"));
}

TEST_CASE("fit never overwrites a file that a rival was read from") {
  const TempDir folder;
  const std::string rule = "output hit = chance(0.4)";
  const std::string scenario = R"({"rule": "rival.txt"})";
  folder.write("coin.rule", "output hit = chance(0.5)");
  folder.write("rival.txt", rule);
  folder.write("rival.json", scenario);
  folder.write("log.csv", "hit\n1\n0\n");
  const std::string out = GENERATE("rival.txt", "rival.json");
  const CommandResult result =
      run_truehit({"fit", "coin.rule", "log.csv", "--against", "rival.json", "--out", out},
                  {.folder = folder.path()});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, ContainsSubstring(out == "rival.txt" ? "would overwrite the input"
                                                              : "would overwrite the scenario"));
  CHECK(read_file(folder.path() / "rival.txt") == rule);
  CHECK(read_file(folder.path() / "rival.json") == scenario);
}

TEST_CASE("fit warns of a --set that no row of the log needs") {
  const TempDir folder;
  folder.write("log.csv", "Aim,dodge,hit\n20,16,1\n20,,1\n");
  const std::string command = "truehit fit ohr-engine log.csv --set aim=30 --set dodge=8";
  CHECK_THAT(run_shell(command, {.folder = folder.path()}).err,
             ContainsSubstring("--set aim has no effect") && ContainsSubstring("--column 'Aim='") &&
                 !ContainsSubstring("dodge"));
  CHECK(run_shell(command + " --column 'Aim='", {.folder = folder.path()}).err.empty());
}

TEST_CASE("fit's CSV and JUnit say that a formula is not what the rule rolls") {
  const TempDir folder;
  folder.write("slip.rule", "output hit = randint(0, 99) <= 50\nformula hit = 0.5");
  folder.write("log.csv", "hit\n1\n0\n");
  const auto [format, start] = GENERATE(table<std::string, std::string>(
      {{"csv", "\nwarning,closed form,"}, {"junit", "<skipped message="}}));
  const CommandResult result =
      run_truehit({"fit", "slip.rule", "log.csv", "--format", format}, {.folder = folder.path()});
  CHECK(result.status == 0);
  CHECK_THAT(result.out, ContainsSubstring(start) && ContainsSubstring("rolls give 51.000%"));
}

TEST_CASE("fit says when its log and its rule are swapped, and only then") {
  const TempDir folder;
  folder.write("log.csv", "aim,dodge,hit\n20,16,1\n");
  const auto error_of = [&](const std::string& line) {
    const CommandResult result = run_shell("truehit fit " + line, {.folder = folder.path()});
    CHECK(result.status == 2);
    return result.err;
  };
  CHECK_THAT(error_of("log.csv ohr-engine"), ContainsSubstring("truehit fit ohr-engine log.csv"));
  CHECK_THAT(error_of("ohr-engin log.csv"), ContainsSubstring("Did you mean `ohr-engine`?"));
}

}  // namespace
}  // namespace truehit::test
