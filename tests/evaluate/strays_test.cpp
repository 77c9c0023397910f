// A trial that rounds across an edge raises no alarm, and hides no real fault.
#include <cmath>
#include <string>
#include <vector>

#include "engine/evaluate/verdicts.h"
#include "engine/methods/program/bind.h"
#include "engine/rule/compile.h"
#include "tests/support/catch.h"
#include "tests/support/run_scenario.h"

namespace truehit {
namespace {

double stray_chance_of(const std::string& text) {
  const Rule rule = compile_rule({"test.rule", text});
  const ExactOutput output = solve_exactly(bind_case(rule, {})).outputs.at(0);
  REQUIRE(output.solved());
  return output.stray_chance;
}

// The verdict on ten million trials that are all 0, but for `ones` of them.
Verdict verdict_with_ones(const std::string& value, std::uint64_t ones) {
  constexpr std::uint64_t kTrials = 10'000'000;
  const Rule rule = compile_rule({"test.rule", "output x = " + value});
  const ExactOutput exact = solve_exactly(bind_case(rule, {})).outputs.at(0);
  OutputTally tally;
  tally.add(std::vector<Histogram::Bin>{{0, kTrials - ones}, {1, ones}});
  const Evidence evidence{
      .output = rule.outputs[0], .tally = tally, .exact = &exact, .cut_off = {.trials = kTrials}};
  return judge_output(rule, evidence, kTrials, {1e-3, 0.05}).verdict;
}

TEST_CASE("the chance of a stray is bounded, within a small factor") {
  // Doubles near 5e8 are 2^-24 apart, so the top 2^-25 of the draw rounds up.
  const std::string up = "floor(5e8 + uniform(0, 1))";
  const auto [text, chance] = GENERATE_COPY(table<std::string, double>({
      {"output x = " + up, 0x1p-25},
      {"output x = (5e8 + uniform(0, 1) - 5e8) * 1000 >= 1000", 0x1p-25},
      {"output x = (5e8 + uniform(0, 1) - 5e8) / 1000 >= 0.001", 0x1p-25},
      {"output x = uniform(4e8, 4e8 + 1) == uniform(4e8, 4e8 + 1)", 0x1p-24},
      {"output x = floor(5e8 + max(uniform(0, 1), uniform(0, 1)))", 0.99 * 0x1p-24},
      {"output x = (5e8 + uniform(0, 1) - 5e8) * uniform(1, 2) <= 0", 0x1p-25},
      {"output x = (5e8 + uniform(0, 1) - 5e8) / uniform(1, 2) <= 0", 0x1p-25},
      {"output x = normal(5e8, 1) == 5e8", 0.39 * 0x1p-24},
      {"output x = sum(" + up + " for i in 1..200)", 199 * 0x1p-25},
      {"var n = 0\nvar x = 0\nwhile n < 500 and chance(0.9999) limit 600 {\nn += 1\nx += " + up +
           "\n}\noutput sum_of = x",
       480 * 0x1p-25},
  }));
  CAPTURE(text);
  CHECK(stray_chance_of(text) >= chance);
  CHECK(stray_chance_of(text) <= 200 * chance);
}

TEST_CASE("only a continuous value near an edge can stray") {
  CHECK(stray_chance_of("output x = floor(1e9 + randint(0, 9) / 10)") == 0);
  CHECK(stray_chance_of("output x = floor(1e6 + uniform(0.1, 0.9))") == 0);
  CHECK(stray_chance_of("output x = 1e6 + uniform(0, 1)") == 0);
  CHECK(stray_chance_of("output x = normal(0, 1) > 9") < 1e-30);
}

TEST_CASE("strays are forgiven only as far as they are likely") {
  for (const std::string test : {" - 5e8", " > 5e8"}) {
    CAPTURE(test);
    CHECK(verdict_with_ones("floor(5e8 + uniform(0, 1))" + test, 3) == Verdict::kAgrees);
    CHECK(verdict_with_ones("floor(5e8 + uniform(0, 1))" + test, 1000) == Verdict::kDiffers);
    CHECK(verdict_with_ones("floor(5e8 + randint(0, 9) / 10)" + test, 1) == Verdict::kDiffers);
  }
  CHECK(verdict_with_ones("floor(uniform(0, 1))", 1) == Verdict::kDiffers);
}

TEST_CASE("every kind of output agrees with its exact value when trials stray") {
  // One trial in 84,000 has a stray among its 400 draws.
  const Results results = test::run_scenario(R"(
let ups = sum(floor(5e8 + uniform(0, 1)) - 5e8 for i in 1..400)
output count = ups
output some = ups > 0
output kind = if ups > 0 then "up" else "plain"
output mixed = if ups > 0 then 1e9 else uniform(0, 1)
output late = ups given ups > 0)",
                                             R"("trials": 500000)");
  const std::vector<OutputResult>& outputs = results.cases.at(0).outputs;
  REQUIRE(outputs.at(1).hits > 0);
  REQUIRE(outputs.at(1).figure.exact == 0);
  for (const OutputResult& output : outputs) {
    CAPTURE(output.name);
    CHECK(output.mismatches.empty());
  }
}

}  // namespace
}  // namespace truehit
