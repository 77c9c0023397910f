#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "engine/text/strings.h"
#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

using nlohmann::json;

// Every kind of output, on two dice.
constexpr std::string_view kDiceRule = R"(input bonus: int 0..99 = 0
let roll = dice(2, 6)
output seven = roll == 7
formula seven = 1 / 6
output total = roll + bonus
output size = if roll < 5 then "low" else "high"
output never = roll given roll > 12
)";

class DiceFolder {
 public:
  DiceFolder() { folder.write("dice.rule", kDiceRule); }

  CommandResult run(const std::string& line) const {
    return run_shell("truehit run " + line, {.folder = folder.path()});
  }

  json run_json(const std::string& line, int status = 0) const {
    const CommandResult result = run(line + " --format json");
    INFO(result.err);
    REQUIRE(result.status == status);
    return json::parse(result.out);
  }

  TempDir folder;
};

}  // namespace

TEST_CASE_METHOD(DiceFolder, "the JSON has every figure of a rate, a mean and shares") {
  json result = run_json("dice.rule --set bonus=10 --trials 1e5 --seed 7");
  CHECK(result["format"] == 1);
  CHECK(result["passed"] == true);
  CHECK(result["sources"][0]["text"] == std::string(kDiceRule));
  json& only = result["cases"].at(0);
  CHECK(only["inputs"] == json{{"bonus", 10}});
  CHECK(only["seed"] == 7);
  CHECK(only["trials"] == 100000);
  CHECK(only["cut_off"] == 0);

  json& seven = only["outputs"]["seven"];
  CHECK(seven["kind"] == "rate");
  CHECK(seven["empirical"] == seven["hits"].get<double>() / 1e5);
  CHECK(seven["interval"][0] < seven["empirical"]);
  CHECK(seven["interval"][1] > seven["empirical"]);
  CHECK(seven["exact"].get<double>() == Approx(1.0 / 6));
  CHECK(seven["formula"] == 1.0 / 6);
  CHECK(seven["p_value"].is_number());
  CHECK(seven["verdict"] == "agrees");

  json& distribution = only["outputs"]["total"]["distribution"];
  CHECK(only["outputs"]["total"]["exact"].get<double>() == Approx(17));
  CHECK(distribution["exact"]["sd"].get<double>() == Approx(std::sqrt(35.0 / 6)));
  CHECK(distribution["exact"]["quantiles"]["50%"] == 17);
  CHECK(distribution["exact"]["chances"][0][0] == 12);
  CHECK(distribution["exact"]["chances"][0][1].get<double>() == Approx(1.0 / 36));
  int counted = 0;
  for (const json& bin : distribution["empirical"]["counts"]) counted += bin[1].get<int>();
  CHECK(counted == 100000);

  CHECK(only["outputs"]["size"]["exact"]["low"].get<double>() == Approx(6.0 / 36));
  CHECK(only["outputs"]["size"]["empirical"]["high"].get<double>() ==
        Approx(30.0 / 36).margin(0.01));
  CHECK(only["outputs"]["never"]["n"] == 0);
  CHECK(only["outputs"]["never"].at("empirical").is_null());
}

TEST_CASE_METHOD(DiceFolder, "cases are the same on any threads and in any batch") {
  const std::string line = "dice.rule --set bonus=0..4 --trials 3e5";
  json cases = run_json(line + " --threads 1")["cases"];
  REQUIRE(cases.size() == 5);
  CHECK(run_json(line + " --threads 2")["cases"] == cases);
  CHECK(run_json(line + " --threads 7")["cases"] == cases);
  CHECK(run_json(line + " --seed 2")["cases"][0]["outputs"] != cases[0]["outputs"]);
  CHECK(run_json("dice.rule --set bonus=3,9 --trials 3e5")["cases"][0]["outputs"]["total"]
                                                          ["distribution"] ==
        cases[3]["outputs"]["total"]["distribution"]);
}

TEST_CASE_METHOD(DiceFolder, "each option of run has its effect") {
  const auto seven = [&](const std::string& options) {
    return run_json("dice.rule --trials 1e4 " + options)["cases"][0]["outputs"]["seven"];
  };
  json usual = seven("");
  CHECK(seven("--trials 0").at("empirical").is_null());
  CHECK(seven("--no-exact").at("exact").is_null());
  CHECK(seven("--engine reference")["hits"] != usual["hits"]);
  CHECK(seven("--confidence 99.9%")["interval"][0] < usual["interval"][0]);
  CHECK(seven("--alpha 1e-9")["resolution"] > usual["resolution"]);

  folder.write("big.rule",
               "let a = randint(1, 200)\nlet b = randint(1, 200)\noutput x = a * b + a - b");
  CHECK_THAT(run("big.rule --trials 10").out, !ContainsSubstring("no exact value: "));
  for (const std::string option : {"--exact-budget 1e-6", "--exact-memory 0.01"}) {
    CHECK_THAT(run("big.rule --trials 10 " + option).out, ContainsSubstring("no exact value: "));
  }
}

TEST_CASE_METHOD(DiceFolder, "a claim decides the exit status, under another rule too") {
  folder.write("a.json", R"({"rule": "dice.rule", "trials": 1000,
                             "claims": [{"of": "seven", "is": "1/6"}]})");
  folder.write("other.rule", "output seven = dice(1, 8) == 7");
  CHECK(run("a.json").status == 0);
  CHECK(run("- < a.json").status == 0);
  json changed = run_json("a.json --rule other.rule", 1);
  CHECK(changed["passed"] == false);
  CHECK(changed["cases"][0]["claims"][0]["verdict"] == "refuted");
  CHECK_THAT(run("a.json --rule other.rule").out,
             ContainsSubstring("Failures\n  a\n    claim refuted: seven is 1/6 (exact: 12.500%)"));
}

TEST_CASE_METHOD(DiceFolder, "a formula that is off by 0.05 points fails on the simulation alone") {
  folder.write("off.rule", "output hit = randint(1, 10) <= 9\nformula hit = 0.9005");
  const CommandResult result = run("off.rule --trials 5e7 --no-exact");
  CHECK(result.status == 1);
  CHECK_THAT(result.out, ContainsSubstring("but the formula gives 90.050% (p "));
}

TEST_CASE_METHOD(DiceFolder, "a faulty trial exits with 2, and the other cases still run") {
  folder.write("ratio.rule", "input low: int\noutput x = 1 / randint(low, 3)");
  const CommandResult result = run("ratio.rule --set low=0,1 --trials 100 --format json");
  CHECK(result.status == 2);
  CHECK_THAT(result.err, ContainsSubstring("in the case ratio[low=0]:\nratio.rule:2"));
  const std::string table = run("ratio.rule --set low=0").out;
  CHECK(table.starts_with("ratio\n"));
  CHECK_THAT(table, ContainsSubstring("ERROR: ratio.rule:2") && !ContainsSubstring("Failures"));
  json cases = json::parse(result.out)["cases"];
  CHECK(cases[0]["error"].is_string());
  CHECK(cases[1]["passed"] == true);
}

TEST_CASE_METHOD(DiceFolder, "a loop's limit that biases the result fails the run") {
  folder.write("short.rule", "var n = 0\nwhile chance(0.5) limit 3 { n += 1 }\noutput n = n");
  const CommandResult result = run("short.rule --trials 1000");
  CHECK(result.status == 1);
  CHECK_THAT(result.out, ContainsSubstring("a loop's limit cuts off"));
}

TEST_CASE_METHOD(DiceFolder, "odd names and huge numbers fit the page and stay text") {
  std::string name = "\x1b[2J\a";
  for (int i = 0; i < 70; ++i) name += "夜戦";
  json scenario = json::parse(R"({"trials": 100, "cases": [{"claims": [{"of": "y", "min": 5}]}]})");
  scenario["name"] = scenario["description"] = name;
  scenario["cases"][0]["name"] = scenario["cases"][0]["note"] = name;
  scenario["rule"] = json::array({"output " + std::string(150, 'x') + " = uniform(-1e140, 1e139)",
                                  "output y = uniform(0, 1e-3) - 123456789"});
  folder.write("odd.json", scenario.dump());
  const CommandResult result = run("odd.json");
  INFO(result.out << result.err);
  CHECK(result.status == 1);
  std::istringstream lines(result.out);
  for (std::string line; std::getline(lines, line);) {
    CHECK(printable(line) == line);
    CHECK(display_width(line) <= 100);
  }
  CHECK(run_json("odd.json", 1)["cases"][0]["id"] == name + "/" + name);
}

TEST_CASE_METHOD(DiceFolder, "a hundred thousand cases stream through little memory", "[long]") {
  folder.write("grid.rule", "input x: int\ninput y: int\noutput hit = chance(x / (x + y))");
  const CommandResult result = run_shell(
      "truehit run grid.rule --set x=1..1000 --set y=1..100 --trials 0 --threads 2 "
      "--out r.json && grep -c '^ *{\"id\"' r.json",
      {.folder = folder.path(), .max_memory_mb = 100});
  CHECK(result.status == 0);
  CHECK(result.out.ends_with("\n100000\n"));
}

TEST_CASE("the JSON of a rule gives its inputs and outputs") {
  json rule = json::parse(run_truehit({"rules", "ohr-wiki", "--format", "json"}).out);
  CHECK(rule["inputs"][0]["name"] == "aim_math");
  CHECK(rule["inputs"][0]["default"] == "normal");
  CHECK(rule["outputs"][0]["has_formula"] == true);
}

TEST_CASE_METHOD(DiceFolder, "every built-in rule's source is the same rule when it is saved") {
  json list = json::parse(run_truehit({"rules", "--format", "json"}).out);
  CHECK(list["rules"].size() >= 8);
  for (const json& entry : list["rules"]) {
    const std::string name = entry["name"];
    const std::string source = run_truehit({"rules", name, "--source"}).out;
    CHECK_THAT(source, !ContainsSubstring("\nuse "));
    const std::string copy = folder.write(name + ".rule", source);
    CHECK(run_truehit({"rules", copy, "--format", "json"}).out ==
          run_truehit({"rules", name, "--format", "json"}).out);
  }
}

}  // namespace truehit::test
