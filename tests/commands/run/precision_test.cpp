// Rolling to a precision. Each band on a count is about four standard errors wide.
#include <cmath>
#include <string>

#include "tests/support/catch.h"
#include "tests/support/run_scenario.h"

namespace truehit {
namespace {

bool is_within(const Figure& figure, double target) {
  return figure.interval->high - *figure.empirical <= target &&
         *figure.empirical - figure.interval->low <= target;
}

CaseResult precise_case(const std::string& rule, const RunOptions& options,
                        const Settings& settings = {}) {
  return test::run_scenario(rule, R"("trials": 0)", options, settings).cases.at(0);
}

}  // namespace

TEST_CASE("every interval ends within the precision, on any number of threads") {
  const std::string rule = R"(let die = randint(1, 6)
output rare = chance(0.001)
output roll = die
output late = uniform(0, 3) given die == 6
output kind = if die < 3 then "low" else "high")";
  const bool exact = GENERATE(true, false);
  const CaseResult result =
      precise_case(rule, {.exact = exact, .precision = 0.003}, {.threads = 1});
  CHECK(result.precision == PrecisionResult{0.003, true});
  for (const std::size_t output : {0, 1, 2}) CHECK(is_within(result.outputs[output].figure, 0.003));
  for (const Share& share : result.outputs[3].shares) CHECK(is_within(share.figure, 0.003));
  CHECK(result == precise_case(rule, {.exact = exact, .precision = 0.003}, {.threads = 5}));
}

TEST_CASE("a precision costs little more than a sample of just the right size") {
  const double ideal = std::pow(1.96 * 0.5 / 0.0003, 2);
  const CaseResult result = precise_case("output hit = chance(0.5)", {.precision = 0.0003});
  CHECK(static_cast<double>(result.trials) > ideal);
  CHECK(static_cast<double>(result.trials) < 1.15 * ideal);
}

TEST_CASE("intervals cover and tests keep their level when a precision ends the rolling",
          "[long]") {
  constexpr int kCases = 1000;
  // Each needs a few chunks. The smallest rate has a handful of hits, where stopping biases most.
  const auto [chance, target] =
      GENERATE(table<double, double>({{0.3, 0.0018}, {0.001, 0.00013}, {0.00002, 0.00002}}));
  const Results results = test::run_scenario(
      "input i: int\ninput p: real\noutput hit = chance(p)",
      R"("sweep": {"i": {"from": 1, "to": 1000}}, "inputs": {"p": )" + std::to_string(chance) + "}",
      {.precision = target});
  int misses = 0;
  int low_p_values = 0;
  int within = 0;
  for (const CaseResult& result : results.cases) {
    const Figure& figure = result.outputs[0].figure;
    misses += figure.interval->low > chance || figure.interval->high < chance ? 1 : 0;
    low_p_values += figure.comparison->p_value <= 0.01 ? 1 : 0;
    within += is_within(figure, target) ? 1 : 0;
  }
  CAPTURE(chance);
  CHECK(within == kCases);
  CHECK(misses <= 77);
  CHECK(low_p_values <= 22);
  CHECK(results.summary.passed());
}

TEST_CASE("runs to a precision raise false alarms no more often than alpha") {
  int alarms = 0;
  for (int seed = 1; seed <= 300; ++seed) {
    const Results results =
        test::run_scenario("output hit = chance(0.0002)", R"("seed": )" + std::to_string(seed),
                           {.precision = 0.00006}, {.threads = 1, .alpha = 0.1});
    alarms += results.summary.passed() ? 0 : 1;
  }
  CHECK(alarms <= 50);
  CHECK(alarms >= 5);
}

TEST_CASE("an event that never occurs ends once its interval is narrow") {
  const CaseResult result =
      precise_case("output hit = randint(1, 6) * randint(1, 6) == 7", {.precision = 1e-6});
  CHECK(result.precision->reached);
  CHECK(result.outputs[0].hits == 0U);
  CHECK(result.trials > 3'688'000);  // -log(0.025) / 1e-6
  CHECK(result.trials < 20'000'000);
}

TEST_CASE("a given that never holds ends the case, which is settled only if the solver shows it") {
  const std::string rule = "output x = randint(1, 6) given randint(1, 6) * randint(1, 6) == 7";
  const bool exact = GENERATE(true, false);
  const CaseResult result = precise_case(rule, {.exact = exact, .precision = 0.001});
  CHECK(result.outputs[0].n == 0);
  CHECK(result.precision->reached == exact);
  CHECK(result.trials < 20'000'000);
}

TEST_CASE("a precision that the cap rules out gives the cap's plain result, and says so") {
  const std::string rule = "output hit = chance(0.5)";
  const std::uint64_t cap = GENERATE(0, 1000, 300'001);
  const Results capped = test::run_scenario(rule, {}, {.precision = 1e-5, .most_trials = cap});
  const Results plain = test::run_scenario(rule, R"("trials": )" + std::to_string(cap));
  CHECK(capped.cases[0].outputs == plain.cases[0].outputs);
  CHECK_FALSE(capped.cases[0].precision->reached);
  CHECK(capped.summary.imprecise == 1);
}

TEST_CASE("a precision past the limit on trials is given up, not rolled for weeks") {
  const CaseResult result = precise_case(
      "output hit = chance(0.5)\noutput gold = 1e9 * randint(1, 6)", {.precision = 0.001});
  CHECK_FALSE(result.precision->reached);
  CHECK(is_within(result.outputs[0].figure, 0.001));
  CHECK(result.trials < 20'000'000);
}

}  // namespace truehit
