#include <sstream>

#include "engine/commands/run/result_file/write.h"
#include "engine/commands/run/run.h"
#include "engine/report/reports.h"
#include "tests/support/catch.h"
#include "tests/support/memory_files.h"

namespace truehit {
namespace {

// Runs `rule` against the baseline of a fair coin.
RunResult run_against_coin(const std::string& rule, double tolerance = 0, bool stopped = false) {
  const auto run_on = [](const RunRequest& request, const Control& control, std::ostream& out) {
    return run(request, {}, control, *json_report(out));
  };
  RunRequest request{.subject = {.paths = {"coin.rule"}, .trials = 100}};
  std::ostringstream baseline;
  const test::MemoryFiles before({{std::string("coin.rule"), "output hit = chance(0.5)"}});
  run_on(request, {.files = &before}, baseline);

  request.baseline = "old.json";
  request.tolerance = tolerance;
  const test::MemoryFiles after({{"coin.rule", rule}, {"old.json", baseline.str()}});
  const std::atomic<bool> stop = stopped;
  std::ostringstream out;
  return run_on(request, {.stop = &stop, .files = &after}, out);
}

TEST_CASE("a run fails when it has moved from its baseline by more than the tolerance") {
  CHECK(run_against_coin("output hit = randint(1, 2) == 1").passed());
  CHECK(run_against_coin("output hit = chance(0.51)", 0.02).passed());
  const RunResult moved = run_against_coin("output hit = chance(0.51)");
  CHECK(moved.summary.passed());
  CHECK(moved.exit_status() == 1);
  CHECK(moved.may_replace_baseline());
}

TEST_CASE("the comparison's report does not pass where the run's own checks fail") {
  const RunResult result = run_against_coin("output hit = chance(0.5)\nformula hit = 0.6");
  REQUIRE(result.comparison->passed());
  CHECK(result.exit_status() == 1);
  CHECK(document_of(*result.comparison, {}).verdict.text == "FAILED");
}

TEST_CASE("a run with an error or an interruption may not replace its baseline") {
  const RunResult faulty = run_against_coin("output hit = 1 / randint(0, 1) > 0");
  CHECK(faulty.exit_status() == 2);
  CHECK_FALSE(faulty.may_replace_baseline());
  const RunResult stopped = run_against_coin("output hit = chance(0.5)", 0, true);
  CHECK(stopped.exit_status() == 130);
  CHECK_FALSE(stopped.comparison);
  CHECK_FALSE(stopped.may_replace_baseline());
}

}  // namespace
}  // namespace truehit
