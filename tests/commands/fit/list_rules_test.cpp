#include <cmath>

#include "engine/commands/fit/dependence.h"
#include "tests/commands/fit/fitted.h"

namespace truehit::test {

// The best of two four-sided dice is k in 2k - 1 ways of 16, and then the gem weighs k * luck
// against 6. The log has the counts that a luck of 2 leads one to expect, so 2 is the likeliest.
TEST_CASE("a constant is recovered through a pool and a weighted pick") {
  const ScenarioText scenario = scenario_of(R"(
input luck: real 0.1..20
let best = highest(pool(2, 4), 1)[1]
output gem = pick([true, false], [best * luck, 6]))");
  double chance = 0;
  for (int k = 1; k <= 4; ++k) chance += (2 * k - 1) / 16.0 * (2.0 * k) / (2 * k + 6);
  const std::string log = fmt::format("gem,trials\n{},1000000\n", std::lround(1e6 * chance));
  const FittedUnknown luck = fitted(scenario, log, {.unknown = {"luck"}}).fit.unknowns.at(0);
  CHECK_THAT(estimate_of(luck), WithinAbs(2, 1e-3));
  CHECK(luck.interval.contains(2));
  CHECK(luck.interval.high - luck.interval.low < 0.03);
}

// Two dice hold a six in 11 ways of 36, and in 5 of those they add up to 10 or more.
TEST_CASE("rows that are chosen by an output of the same pool are conditioned on it") {
  const ScenarioText scenario = scenario_of(R"(
let rolled = pool(2, 6)
output six = 6 in rolled
output high = sum(rolled) >= 10)");
  const FitResult result = fitted(scenario, "six,high,trials\ntrue,50,110\n",
                                  {.outcome = "high", .where = {"six=true"}});
  CHECK_THAT(total_of(result).expected, WithinAbs(50, 1e-9));
}

TEST_CASE("an output depends on the inputs that the defaults of its lists read") {
  const Rule rule = rule_from(R"(
input bonus: int = 1
input armour: int = 2
input idle: int = 3
input odds: list of int = [bonus, 2]
input foes: list of { hp: int = 10 * armour } = []
var hp = [foe.hp for foe in foes]
let unused = [idle]
hp[pick([1, 2], odds)] -= 1
output left = sum(hp))");
  const fitting::Dependence dependence(rule, 0);
  Inputs inputs(rule.inputs.size());
  inputs[4] = InputValue{.cells = {5, kLeftOut}};
  CHECK(dependence.inputs_used(inputs, false) == std::vector{true, true, false, true, true});
  inputs[3] = inputs[4] = InputValue{.cells = {5, 6}};
  CHECK(dependence.inputs_used(inputs, false) == std::vector{false, false, false, true, true});
}

}  // namespace truehit::test
