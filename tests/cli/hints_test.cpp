// Every command words a cut-off and a near certainty alike.
#include <string>
#include <vector>

#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

std::string all_said(const std::vector<std::string>& words) {
  const auto result = run_truehit(words);
  return result.out + result.err;
}

TEST_CASE("a sweep's tables say which targets cannot be killed, and explain keeps its rows whole") {
  const TempDir folder;
  const std::string inputs = R"({"rule": "ohr-fight", "trials": 100, "inputs": {"dodge": 16,
      "power": 30, "defence": 10, "max_uses": 50)";
  const std::string table =
      all_said({"run", folder.write("sweep.json", inputs + R"(}, "sweep": {"hp": [10, 5000], "aim":
          [0, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29]}})")});
  CHECK_THAT(table, ContainsSubstring("fight ([1] the target cannot be killed, [2] runs to its") &&
                        ContainsSubstring("10  [1]  [2]  [2]") &&
                        ContainsSubstring("5000  [1]  [3]  [3]"));
  CHECK_THAT(
      all_said({"explain", folder.write("one.json", inputs + R"(, "aim": 20, "hp": 7000}})")}),
      ContainsSubstring("  output uses_estimate  "));
}

TEST_CASE("a rule that uses a built-in one keeps the ordinary names for itself") {
  const TempDir folder;
  const std::string rule = folder.write("mine.rule", R"(use "ohr-fight"
fn triangle(k) = k
fn contest_chance(x, y) = x
fn mean_hit_damage() = 1
let can_be_killed = true
output seconds = 3 * uses given ohr_runs_to_its_end)");
  CHECK_THAT(all_said({"run", rule, "--trials=100", "--set=aim=20", "--set=dodge=16",
                       "--set=power=30", "--set=defence=10", "--set=hp=9000", "--set=max_uses=50"}),
             ContainsSubstring("Passed 1 case") && ContainsSubstring("2 unchecked"));
}

TEST_CASE("solve asks for no more trials where the solver knows that there is no figure") {
  const TempDir folder;
  const std::string rule =
      folder.write("a.rule", "input n: int 1..3\noutput x = dice(n, 6) given n > 1");
  CHECK_THAT(all_said({"solve", rule, "--for=n", "--want=x>=10"}),
             ContainsSubstring("since its `given` never holds") && !ContainsSubstring("--trials"));
}

TEST_CASE("an output with no value is explained by its comment") {
  const TempDir folder;
  const std::string fight = folder.write("a.json", R"({"rule": "ohr-fight", "trials": 10, "inputs":
      {"aim": 20, "dodge": 16, "power": 30, "defence": 10, "hp": 7000, "max_uses": 50}})");
  CHECK_THAT(all_said({"run", fight}), ContainsSubstring("raise max_uses"));
  CHECK_THAT(all_said({"run", fight, "--no-exact"}), ContainsSubstring("raise max_uses"));
  CHECK_THAT(all_said({"run", fight, "--set=hp=70"}), !ContainsSubstring("the rule says"));
  CHECK_THAT(all_said({"solve", fight, "--for=power=20..22", "--want=uses<=60"}),
             ContainsSubstring("raise max_uses"));
}

TEST_CASE("a rival that lacks the output that chose the rows is compared, with a warning") {
  const TempDir folder;
  const auto result = run_truehit(
      {"fit",
       folder.write("a.rule", "let d = dice(1, 4)\noutput hit = d > 2\noutput critical = d > 3"),
       folder.write("log.csv", "hit,critical,trials\n1,50,100\n0,0,100\n"), "--outcome=critical",
       "--where=hit=1", "--against", folder.write("b.rule", "output critical = chance(0.4)")});
  CHECK(result.status == 0);
  CHECK_THAT(result.err, ContainsSubstring("lacks, so its"));
}

TEST_CASE("every command names the loop that cuts trials off, and a higher limit if it can help") {
  const TempDir folder;
  const std::string log = folder.write("log.csv", "n\n1\n");
  for (const std::string scale : {"100", "1e12"}) {
    const std::string rule = folder.write("a.rule",
                                          "input aim: real 1..100 = 3 within 2..4\nvar n = 0\n"
                                          "while not chance(aim / " +
                                              scale + ") limit 20 { n += 1 }\noutput n = n");
    for (const std::vector<std::string>& words : std::vector<std::vector<std::string>>{
             {"run", rule, "--trials=0", "--uncertainty", "--format=markdown"},
             {"explain", rule, "--trials=0", "--format=markdown"},
             {"solve", rule, "--for=aim", "--want=n<9", "--format=markdown"},
             {"fit", rule, log}}) {
      const std::string said = all_said(words);
      CAPTURE(words.front(), scale, said);
      CHECK_THAT(said, ContainsSubstring("at line 3 of"));
      CHECK((said.find("aise the limit") != std::string::npos) == (scale == "100"));
    }
  }
}

TEST_CASE("solve and explain print no 100% for a formula that only rounds to it") {
  const TempDir folder;
  const std::string rule = folder.write("a.rule", R"(input n: int 1..60 = 60
output any = any(sqrt(uniform(0, 1)) < sqrt(0.5) for i in 1..n)
formula any = 1 - pow(0.5, n))");
  for (const std::string& said : {all_said({"solve", rule, "--for=n", "--want=any>=90%"}),
                                  all_said({"explain", rule, "--trials=0"})}) {
    CHECK_THAT(said, ContainsSubstring(">99.9999999%") && !ContainsSubstring("100%"));
  }
}

}  // namespace
}  // namespace truehit::test
