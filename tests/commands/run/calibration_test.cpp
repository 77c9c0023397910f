// Whole runs keep the promises of their statistics. Each band is about four standard errors wide.
#include <cmath>
#include <string>
#include <vector>

#include "tests/support/catch.h"
#include "tests/support/run_scenario.h"

namespace truehit {
namespace {

// Cases that differ only in their streams, and in `i` if the rule reads it.
Results run_many(const std::string& rule, int cases, int trials, const RunOptions& options,
                 const Settings& settings = {}) {
  return test::run_scenario("input i: int\n" + rule,
                            R"("sweep": {"i": {"from": 1, "to": )" + std::to_string(cases) +
                                R"(}}, "trials": )" + std::to_string(trials),
                            options, settings);
}

TEST_CASE("a closed form wrong by 0.05 points fails at 5e7 trials") {
  const auto status = [](const std::string& formula) {
    return test::run_scenario("output hit = randint(0, 99) < 50\nformula hit = " + formula,
                              R"("trials": 5e7)", {.exact = false})
        .summary.exit_status();
  };
  CHECK(status("50%") == 0);
  CHECK(status("50.05%") == 1);
  CHECK(status("49.95%") == 1);
}

TEST_CASE("over thousands of cases z-scores have a deviation of 1 and intervals cover 95%") {
  constexpr int kCases = 3000;
  const Results results =
      run_many("output hit = chance(0.1 + i / 4000)\noutput roll = randint(1, 6 + mod(i, 5))",
               kCases, 20000, {});
  CHECK(results.summary.agree == std::uint64_t{2} * kCases);
  for (const std::size_t output : {0, 1}) {
    double sum = 0;
    double squares = 0;
    double covered = 0;
    double low_p_values = 0;
    for (int i = 1; i <= kCases; ++i) {
      const Figure& figure = results.cases[i - 1].outputs[output].figure;
      const double z = *figure.comparison->z;
      sum += z;
      squares += z * z;
      covered += figure.interval->contains(output == 0 ? 0.1 + i / 4000.0 : (7 + i % 5) / 2.0);
      low_p_values += figure.comparison->p_value <= 0.25;
    }
    CAPTURE(output);
    CHECK_THAT(sum / kCases, WithinAbs(0, 0.073));
    CHECK_THAT(std::sqrt(squares / kCases), WithinAbs(1, 0.052));
    CHECK_THAT(covered / kCases, WithinAbs(0.95, 0.016));
    CHECK_THAT(low_p_values / kCases, WithinAbs(0.25, 0.032));
  }
}

TEST_CASE("an error the size of the stated resolution is caught nine times in ten") {
  constexpr int kCases = 1000;
  const RunOptions options{.exact = false};
  const std::string formula = "\nformula hit = 0.2";
  const Results right = run_many("output hit = chance(0.2)" + formula, kCases, 5000, options);
  const double resolution = *right.cases[0].outputs[0].figure.comparison->resolution;
  const Results wrong =
      run_many("output hit = chance(" + std::to_string(0.2 + resolution) + ")" + formula, kCases,
               5000, options);
  CHECK(right.summary.differ == 0);
  CHECK_THAT(static_cast<double>(wrong.summary.differ) / kCases, WithinAbs(0.9, 0.038));
}

TEST_CASE("one alpha covers every test of a run") {
  constexpr int kRuns = 200;
  int alarms = 0;
  for (int seed = 0; seed < kRuns; ++seed) {
    const Results results = test::run_scenario(
        "input i: int\noutput hit = chance(0.4)\noutput roll = randint(1, 6) given chance(0.5)",
        R"("sweep": {"i": {"from": 1, "to": 10}}, "trials": 4000, "seed": )" + std::to_string(seed),
        {}, {.threads = 1, .alpha = 0.2});
    alarms += results.summary.exit_status();
  }
  CHECK(alarms <= kRuns / 5);
  CHECK(alarms >= 5);
}

}  // namespace
}  // namespace truehit
