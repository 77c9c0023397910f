#include <algorithm>
#include <atomic>
#include <functional>
#include <string>
#include <vector>

#include "engine/api/include/truehit/truehit.h"
#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

namespace truehit::api {
namespace {

const std::string kCoin = "input p: real 0..1 = 0.5\noutput hit = chance(p)\nformula hit = p\n";
// The solver cannot take a draw with a continuous argument, so all its figures have to be rolled.
const std::string kUnsolved = "input n: int 1..9 = 1\noutput y = uniform(0, uniform(0, n))\n";

TEST_CASE("each command gives what the command line prints") {
  const test::TempDir folder;
  const std::string rule = folder.write("coin.rule", kCoin);
  const std::string log = folder.write("log.csv", simulate(rule, 200, {.set = {"p=0.9"}}));
  const std::string before = folder.write("before.json", run_file(rule, {.trials = 0}).json);
  const std::string after =
      folder.write("after.json", run_file(rule, {.set = {"p=0.6"}, .trials = 0}).json);

  const auto check = [](const Answer& answer, std::vector<std::string> words, bool passed) {
    CAPTURE(words);
    CHECK(answer.passed == passed);
    CHECK(answer.report == test::run_truehit(words).out);
    words.insert(words.end(), {"--format", "json"});
    CHECK(answer.json == test::run_truehit(words).out);
  };
  const Options options{.format = "table"};
  check(solve({rule, "p", "hit >= 25%"}, options),
        {"solve", rule, "--for", "p", "--want", "hit >= 25%"}, true);
  check(explain({.path = rule, .trace = 1}, options), {"explain", rule, "--trace", "1"}, true);
  check(fit({rule, log}, options), {"fit", rule, log}, false);
  check(fit({.path = rule, .log = log, .unknown = {"p"}}, options),
        {"fit", rule, log, "--unknown", "p"}, true);
  check(diff(before, after, 0, options), {"diff", before, after}, false);
  check(diff(before, after, 0.2, options), {"diff", before, after, "--tolerance", "0.2"}, true);
  check(rate("6/10", options), {"rate", "6/10"}, true);
  check(rules(rule, options), {"rules", rule}, true);
  const Results moved = run({.paths = {rule}, .baseline = after}, {.trials = 0});
  CHECK_FALSE(moved.passed);
  CHECK_THAT(moved.comparison.value().json, ContainsSubstring("0.6"));
  CHECK(rule_source(rule) == kCoin);
  CHECK(simulate(rule, 5) == test::run_truehit({"simulate", rule, "--rows", "5"}).out);
}

TEST_CASE("files in memory may use one another, and a fault has its place") {
  Options options{.trials = 0};
  options.files = {{"a.rule", "use \"parts/b\"\noutput y = twice(2)"},
                   {"parts/b.rule", "fn twice(x) = 2 * x"}};
  CHECK(run_file("a.rule", options).cases.at(0).output("y").figure.exact == 4);

  options.files["parts/b.rule"] = "\nfn twice(x) = 2 * z";
  try {
    run_file("a.rule", options);
    FAIL("the rule was taken");
  } catch (const InputError& error) {
    CHECK(error.file == "parts/b.rule");
    CHECK(error.line == 2);
    CHECK(error.column == 19);
  }
}

TEST_CASE("every long command reports progress, and stops when it is told to") {
  std::atomic<bool> stop = false;
  Options options{.trials = 1'000'000'000'000'000, .stop = &stop};
  options.files = {{"unsolved.rule", kUnsolved}};
  options.progress = [&](const Progress& /*now*/) { stop = true; };

  SECTION("run") {
    const Results results = run_file("unsolved.rule", options);
    CHECK(results.interrupted);
    CHECK_FALSE(results.passed);
  }
  SECTION("solve") {
    CHECK_THROWS_AS(solve({"unsolved.rule", "n", "y > 1"}, options), Interrupted);
  }
  SECTION("explain") {
    CHECK_THROWS_AS(explain({"unsolved.rule"}, options), Interrupted);
  }
  SECTION("simulate") {
    options.files = {{"slow.rule", "output y = dice(100000, 6)"}};
    CHECK_THROWS_AS(simulate("slow.rule", 1'000'000, options), Interrupted);
  }
}

}  // namespace
}  // namespace truehit::api
