// The solver against both samplers, on generated rules that may be continuous or too big to list.
#include <cmath>

#include "engine/methods/reference/reference.h"
#include "engine/methods/sample/vector_sampler.h"
#include "engine/stats/binomial.h"
#include "engine/stats/histogram_fit.h"
#include "tests/methods/exact/solved.h"
#include "tests/support/catch.h"
#include "tests/support/rule_generator.h"

namespace truehit::test {
namespace {

// A few thousand comparisons are made, so a false alarm has under one chance in a thousand.
constexpr double kLevel = 1e-7;

void check_tally(const ExactOutput& exact, const OutputTally& sampled, std::uint64_t trials) {
  REQUIRE(binomial_p_value(sampled.n(), trials, exact.given) > kLevel);
  if (sampled.n() == 0) return;
  if (!exact.table.empty()) {
    REQUIRE(histogram_p_value(sampled.histogram, exact.table) > kLevel);
  } else if (exact.variance && sampled.n() > 1000) {
    // A skewed output has a heavier tail than a normal one, hence so many standard errors.
    const double error = std::sqrt(*exact.variance / static_cast<double>(sampled.n()));
    REQUIRE_THAT(sampled.moments.mean(),
                 WithinAbs(*exact.mean, 7 * error + 1e-9 * std::abs(*exact.mean)));
  }
}

TEST_CASE("the solver agrees with both samplers on generated rules", "[long]") {
  constexpr std::uint64_t kRules = 250;
  const std::atomic<bool> stop{false};
  std::size_t discrete = 0;
  std::size_t continuous = 0;
  for (std::uint64_t seed = 0; seed < kRules; ++seed) {
    const std::string text =
        generate_rule(seed, {.enumerable = seed % 4 == 0, .may_fail = false, .statements = 4});
    INFO("seed " << seed << "\n" << text);
    const Rule rule = compile_rule({"test.rule", text});
    const Inputs inputs = generated_inputs(rule);
    const Program program = bind_case(rule, inputs);
    const ExactSolution solution = solve_exactly(program, {.seconds = 0.01});
    for (const Tally& tally :
         {make_vector_sampler(program)->roll({seed}, {0, 30'000}, stop).value(),
          make_reference_sampler(rule, inputs)->roll({seed}, {0, 2'000}, stop).value()}) {
      if (solution.cut_off) {
        REQUIRE(binomial_p_value(tally.cut_off, tally.trials, *solution.cut_off) > kLevel);
      }
      for (std::size_t i = 0; i < rule.outputs.size(); ++i) {
        const ExactOutput& exact = solution.outputs[i];
        if (!exact.solved()) continue;
        INFO("output " << rule.outputs[i].name);
        check_tally(exact, tally.outputs[i], tally.trials);
        if (exact.mean) ++(exact.table.empty() ? continuous : discrete);
      }
    }
  }
  CHECK(discrete > 2 * kRules);
  CHECK(continuous > kRules / 20);
}

}  // namespace
}  // namespace truehit::test
