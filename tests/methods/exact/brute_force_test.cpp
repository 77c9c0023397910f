// The solver against an enumeration of every sequence of draws.
#include "tests/methods/exact/brute_force.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/text/error.h"
#include "tests/methods/exact/solved.h"
#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/rule_generator.h"

namespace truehit::test {
namespace {

void check_output(const ExactOutput& output, const std::map<double, long double>& sums) {
  const std::map<double, double> chances(sums.begin(), sums.end());
  double given = 0;
  for (const auto& [value, chance] : chances) given += chance;
  REQUIRE(output.unsolved.empty());
  REQUIRE_THAT(output.given, WithinRel(given, 1e-12));
  REQUIRE(output.table.size() == chances.size());
  REQUIRE(output.mean.has_value() == !chances.empty());
  if (chances.empty()) return;

  double worst = 0;
  double mean = 0;
  double magnitude = 0;
  for (const auto& [value, chance] : chances) {
    worst = std::max(worst, std::abs(output.probability(value) / (chance / given) - 1));
    mean += value * chance / given;
    magnitude += std::abs(value) * chance / given;
  }
  REQUIRE(worst < 1e-12);
  REQUIRE((output.table.front().probability == 1) == (chances.size() == 1));
  REQUIRE_THAT(*output.mean, WithinAbs(mean, 1e-12 * magnitude));
  double variance = 0;
  for (const auto& [value, chance] : chances)
    variance += std::pow(value - mean, 2) * chance / given;
  if (std::isfinite(magnitude * magnitude + variance)) {
    REQUIRE_THAT(output.variance.value(),
                 WithinAbs(variance, 1e-11 * (variance + magnitude * magnitude)));
  }
}

// Returns whether some trial of the rule fails.
bool check_against_brute_force(const std::string& text) {
  INFO(text);
  const Rule rule = compile_rule({"test.rule", text});
  Enumeration expected;
  try {
    expected = enumerate(rule, generated_inputs(rule));
  } catch (const TrialError&) {
    REQUIRE_THROWS_AS(solve_text(text), TrialError);
    return true;
  }
  const ExactSolution solution = solve_text(text);
  REQUIRE_THAT(solution.cut_off.value(), WithinRel(static_cast<double>(expected.cut_off), 1e-12));
  REQUIRE((solution.cut_off == 1) == expected.always_cut_off);
  for (std::size_t i = 0; i < rule.outputs.size(); ++i) {
    INFO("output " << rule.outputs[i].name);
    check_output(solution.outputs[i], expected.chances[i]);
    REQUIRE((solution.outputs[i].given == 1) == expected.always_given[i]);
  }
  return false;
}

TEST_CASE("the solver equals brute force on generated rules") {
  const std::uint64_t rules = rules_to_try(is_sanitized() ? 240 : 600);
  std::uint64_t failing = 0;
  for (std::uint64_t seed = 0; seed < rules; ++seed) {
    INFO("seed " << seed);
    const int statements = 2 + static_cast<int>(seed % 10);
    failing += check_against_brute_force(
        generate_rule(seed, {.enumerable = true, .statements = statements}));
  }
  CHECK(failing > rules / 100);
  CHECK(failing < rules / 4);
}

TEST_CASE("the solver equals brute force on generated reads of pools and deals") {
  for (std::uint64_t seed = 0; seed < rules_to_try(300); ++seed) {
    INFO("seed " << seed);
    const int statements = static_cast<int>(seed % 3);
    check_against_brute_force(
        generate_rule(seed, {.enumerable = true, .pooled = true, .statements = statements}));
  }
}

// Each true chance is above the enumerated one by at most the chance that was left out.
void check_unending_output(const ExactOutput& output, const std::map<double, long double>& sums,
                           double left_out) {
  const std::map<double, double> chances(sums.begin(), sums.end());
  double given = 0;
  double total = 0;
  double magnitude = 0;
  double largest = std::abs(output.mean.value_or(0));  // a rare `given` may leave none enumerated
  for (const auto& [value, chance] : chances) {
    given += chance;
    total += value * chance;
    magnitude += std::abs(value) * chance;
    largest = std::max(largest, std::abs(value));
    if (output.table.empty()) continue;
    REQUIRE_THAT(output.probability(value) * output.given,
                 WithinAbs(chance, left_out + output.left_out + 1e-12 * chance));
  }
  REQUIRE_THAT(output.given, WithinAbs(given, left_out + 1e-12 * given));
  // Chances fall geometrically, and values grow as a low power, so the rest are not far larger.
  REQUIRE_THAT(output.mean.value_or(0) * output.given,
               WithinAbs(total, 100 * left_out * std::max(1.0, largest) + 1e-11 * magnitude));
}

TEST_CASE("the solver equals brute force on generated rules that can go on for ever", "[long]") {
  std::size_t outputs = 0;
  std::size_t solved = 0;
  for (std::uint64_t seed = 0; seed < rules_to_try(40); ++seed) {
    const std::string text = generate_rule(
        seed, {.enumerable = true, .unending = true, .may_fail = false, .statements = 2});
    INFO("seed " << seed << "\n" << text);
    const Rule rule = compile_rule({"test.rule", text});
    const Enumeration expected = enumerate(rule, generated_inputs(rule), kLeastEnumerableChance);
    const auto left_out = static_cast<double>(expected.left_out);
    REQUIRE(left_out < kLeastEnumerableChance * kMaxEnumerablePaths);
    const ExactSolution solution = solve_text(text, {.seconds = 0.05});
    for (std::size_t i = 0; i < rule.outputs.size(); ++i, ++outputs) {
      if (!solution.outputs[i].solved()) continue;
      INFO("output " << rule.outputs[i].name);
      check_unending_output(solution.outputs[i], expected.chances[i], left_out);
      ++solved;
    }
  }
  CHECK(solved > outputs * 4 / 5);
}

constexpr std::array kShortcutRules{
    // Comparisons of independent values, from either side.
    R"(let x = dice(2, 4) / 2
       output a = x < randint(1, 5)
       output b = dice(2, 3) >= x
       output c = dice(2, 3) == randint(3, 7) given x != randint(1, 3))",
    // Convolutions: dense, sparse and fractional.
    R"(output a = randint(1, 3) - dice(2, 4) + randint(-2, 2)
       output b = 1000 * randint(1, 3) - 77 * randint(1, 3) + randint(0, 3) / 10)",
    // The greater and the lesser of independent values.
    R"(output a = max(dice(2, 3), randint(3, 8)) - min(randint(0, 4) / 2, dice(1, 3)))",
    // A subproblem that reads a random value, under a guard.
    R"(fn blow(hp) = if chance(0.3) then randint(1, hp) else dice(2, 2)
       var hp = 7
       var total = 0
       for i in 1..3 {
         if hp > 0 {
           let harm = blow(hp)
           hp -= harm
           total += harm * i
         }
       }
       output hp = hp
       output total = total given hp <= 0)",
    // Values that a loop reads, outlives or swaps.
    R"(let goal = randint(2, 4)
       let tied = goal + randint(0, 1)
       var a = 0
       var b = randint(0, 1)
       var last = -1
       while a < goal limit 4 {
         let old = a
         last = randint(0, 2)
         a = b + last
         b = old
       }
       output sum = a + tied
       output last = last)",
    // Cut-offs in loops that follow and hold one another.
    R"(var n = 0
       while chance(0.6) limit 3 {
         while chance(0.3) limit 2 { n += 1 }
         for i in 1..randint(0, 2) { n += i }
       }
       if n > 2 { while chance(0.5) limit 1 { n += 1 } }
       output n = n)",
    // Counters that just do and just do not reach the limit.
    R"(var n = 0
       while n < 4 and chance(0.5) limit 4 { n += 1 }
       output n = n)",
    R"(var n = 0
       while n <= 4 and chance(0.5) limit 4 { n += 1 }
       output n = n)",
};

TEST_CASE("each of the solver's shortcuts equals brute force") {
  for (const char* text : kShortcutRules) CHECK_FALSE(check_against_brute_force(text));
}

}  // namespace
}  // namespace truehit::test
