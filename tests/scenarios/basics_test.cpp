#include <bit>
#include <cmath>
#include <map>
#include <string>

#include "engine/rule/compile.h"
#include "tests/scenarios/matchup.h"
#include "tests/support/catch.h"

namespace truehit::test {

TEST_CASE("attempts equals a walk over every sequence of results") {
  const Rule rule = load_rule("attempts");
  const double p = GENERATE(0.0, 0.003, 0.3, 0.5, 1.0);
  const int n = GENERATE(0, 1, 2, 9);
  std::map<std::string, double> expected;
  for (unsigned sequence = 0; sequence < 1U << n; ++sequence) {
    const int successes = std::popcount(sequence);
    const double chance = std::pow(p, successes) * std::pow(1 - p, n - successes);
    expected["all"] += successes == n ? chance : 0;
    expected["any"] += successes > 0 ? chance : 0;
    expected["none"] += successes == 0 ? chance : 0;
    expected["successes"] += chance * successes;
    expected["tries"] += chance * (successes > 0 ? std::countr_zero(sequence) + 1 : n);
  }
  Matchup tries(rule);
  tries.set("p", p).set("n", n);
  for (const auto& [output, value] : expected) {
    INFO(tries.describe() << ": " << output);
    CHECK_THAT(tries.formula(output), WithinRel(value, 1e-12));
    CHECK_THAT(tries.exact(output), WithinRel(value, 1e-12));
  }
}

TEST_CASE("the closed forms of attempts keep their digits for rare successes") {
  const Rule rule = load_rule("attempts");
  const double p = GENERATE(1e-18, 1e-15, 1e-12, 3e-10, 1e-8, 9e-6, 1.1e-5, 1e-3);
  const int n = GENERATE(1, 7, 1000, 100000);
  Matchup tries(rule);
  tries.set("p", p).set("n", n);
  INFO(tries.describe());
  const double any = -std::expm1(n * std::log1p(-p));
  CHECK_THAT(tries.formula("any"), WithinRel(any, 1e-10));
  CHECK_THAT(tries.formula("tries"), WithinRel(any / p, 1e-10));
}

TEST_CASE("a wager is worth nothing at risk / (risk + gain)") {
  const Rule rule = load_rule("wager");
  Matchup wager(rule);
  wager.set("gain", 2.5).set("risk", 7.5).set("p", 0.75);
  CHECK_THAT(wager.formula("value"), WithinAbs(0, 1e-15));
  CHECK_THAT(wager.exact("value"), WithinAbs(0, 1e-15));
  CHECK_THAT(wager.set("p", 0.25).formula("value"), WithinAbs(-5, 1e-15));
}

TEST_CASE("a follow-up weighs each branch by the first event") {
  const Rule rule = load_rule("follow-up");
  Matchup events(rule);
  events.set("p_first", 0.3).set("p_after_success", 0.9).set("p_after_failure", 0.2);
  CHECK_THAT(events.formula("both"), WithinAbs(0.27, 1e-15));
  CHECK_THAT(events.exact("both"), WithinAbs(0.27, 1e-15));
  CHECK_THAT(events.formula("second"), WithinAbs(0.41, 1e-15));
  CHECK_THAT(events.exact("second"), WithinAbs(0.41, 1e-15));
}

}  // namespace truehit::test
