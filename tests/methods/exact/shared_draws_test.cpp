// Generated rules whose continuous values are read again and again, against the sampler. A solver
// that took two values with a draw in common for independent would be far off.
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <random>

#include "engine/methods/sample/vector_sampler.h"
#include "engine/stats/binomial.h"
#include "engine/stats/mean_error.h"
#include "tests/methods/exact/solved.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

// {0} and {1} are values, and {2} is a number.
constexpr auto kStatements = std::to_array<std::string_view>({
    "{0} += {1}",
    "{0} -= {1}",
    "{0} = {0} * {1}",
    "{0} = max({0}, {1})",
    "{0} = min({0}, {1})",
    "{0} = min({0}, {2})",
    "{0} = abs({0} - {2})",
    "{0} = {1}",
    "{0} = {2} - {1}",
    "{0} = {0} / uniform(1, 2)",
    "if chance(0.5) {{ {0} += {1} }}",
    "if {0} < {2} {{ {0} += {1} }}",
    "if {0} < {2} {{ {0} += uniform(0, 1) }}",
    "if chance(0.5) {{ {0} = max({2}, {0} - {1}) }}",
    "if {1} > {2} {{ {0} = 2 * {0} }}",
    "while {0} < {2} + 1 limit 50 {{ {0} += uniform(0.5, 1.5) }}",
});

std::string generate_shared_rule(std::mt19937_64& random) {
  const auto one_of = [&](std::initializer_list<const char*> texts) {
    return texts.begin()[random() % texts.size()];
  };
  std::string text = "var a = uniform(0, 1) + uniform(0, 1)\nvar b = uniform(-1, 2)\n";
  for (int i = 0; i < 4; ++i) {
    const std::string_view form = kStatements[random() % kStatements.size()];
    const char* target = one_of({"a", "b"});
    const char* other = one_of({"a", "b", "uniform(0, 1)", "uniform(0, 1)", "uniform(-1, 1)",
                                "uniform(0, randint(1, 2))", "normal(1, 1)"});
    const char* number = one_of({"0.5", "1", "1.5"});
    text += fmt::vformat(form, fmt::make_format_args(target, other, number));
    text += '\n';
  }
  return text + "output a = a\noutput gap = a - b\noutput area = a * b\noutput wins = a > b + 0.1";
}

TEST_CASE("values that share draws are solved rightly or not at all, and raise no false alarm",
          "[long]") {
  constexpr std::uint64_t kRules = 300;
  constexpr std::uint64_t kTrials = 20'000;
  constexpr double kFalseAlarm = 1e-7;
  const std::atomic<bool> stop{false};
  std::size_t solved = 0;
  for (std::uint64_t seed = 0; seed < kRules; ++seed) {
    std::mt19937_64 random(seed);
    const std::string text = generate_shared_rule(random);
    INFO("seed " << seed << "\n" << text);
    const Rule rule = compile_rule({"test.rule", text});
    const Program program = bind_case(rule, Inputs(rule.inputs.size()));
    const ExactSolution solution = solve_exactly(program, {.seconds = 0.02});
    const Tally tally = make_vector_sampler(program)->roll({seed}, {0, kTrials}, stop).value();
    for (std::size_t i = 0; i < rule.outputs.size(); ++i) {
      const ExactOutput& exact = solution.outputs[i];
      if (!exact.solved() || exact.variance.value() == 0 || tally.cut_off > 0) continue;
      INFO("output " << rule.outputs[i].name);
      ++solved;
      const auto error = exact.table.empty() ? tilted_error(exact.strata, kTrials)
                                             : tilted_error(exact.table, kTrials);
      REQUIRE(error->p_value(tally.outputs[i].moments.mean() - exact.mean.value()) > kFalseAlarm);
      if (!exact.table.empty()) continue;
      REQUIRE_THAT(tally.outputs[i].moments.variance(), WithinRel(exact.variance.value(), 0.3));
    }
  }
  CHECK(solved > kRules);
}

}  // namespace
}  // namespace truehit::test
