// Claims on the share of trials that meet a comparison, and bounds that are expressions.
#include <array>
#include <cmath>
#include <string>

#include "tests/support/catch.h"
#include "tests/support/rule_text.h"
#include "tests/support/run_scenario.h"

namespace truehit {
namespace {

constexpr std::string_view kTailRule = R"(input goal: int = 10
var tries = 1
while not chance(0.25) { tries += 1 }
output total = dice(2, 6)
output tries = tries
output real = uniform(0, 1) + uniform(0, 1)
output root = sqrt(uniform(0, 1))
output even = 2 * randint(1, 5) given chance(0.5)
output never = 1 given goal < 0
output kind = if chance(0.3) then "miss" else if chance(0.5) then "hit" else "graze"
output coin = chance(0.5))";

ClaimResult tail_claim(const std::string& claim, bool exact = true) {
  return test::run_scenario(kTailRule, R"("trials": 1e5, "claims": [{)" + claim + "}]",
                            {.exact = exact})
      .cases.at(0)
      .claims.at(0);
}

TEST_CASE("a tail has the chance that is derived for it, by either method") {
  const auto [of, chance] = GENERATE(table<std::string, double>({
      {"total <= 4", 6.0 / 36},
      {"total < 4", 3.0 / 36},
      {"total>=goal", 6.0 / 36},
      {"total > sum(i for i in 1..4)", 3.0 / 36},
      {"total == 7", 6.0 / 36},
      {"total != 7", 30.0 / 36},
      {"chance(total >= 11.5)", 1.0 / 36},
      {"tries <= 8", 1 - std::pow(0.75, 8)},
      {"real <= 0.3", 0.3 * 0.3 / 2},
      {"real > goal / 6", 1.0 / 18},
      {"even >= 8", 0.4},
      {"kind != miss", 0.7},
      {"kind.miss", 0.3},
      {"kind == 'graze'", 0.35},
  }));
  CAPTURE(of);
  const std::string claim = R"("of": ")" + of + R"(", "min": 0)";
  const ClaimResult solved = tail_claim(claim);
  CHECK(solved.basis == Basis::kExact);
  CHECK(std::abs(solved.actual.value() - chance) < 1e-12);
  const ClaimResult rolled = tail_claim(claim, false);
  CHECK(rolled.basis == Basis::kSimulation);
  CHECK(rolled.interval.value().contains(chance));
  CHECK(rolled.interval->high - rolled.interval->low < 0.03);
}

// The first success comes at try n with the chance 0.25 * 0.75^(n - 1).
TEST_CASE("a value far out in a long loop has its chance, as the same tail does") {
  const int n = GENERATE(120, 200, 400);
  const double chance = 0.25 * std::pow(0.75, n - 1);
  for (const std::string& of : {R"("of": "tries", "value": )" + std::to_string(n),
                                R"("of": "tries == )" + std::to_string(n) + '"'}) {
    CAPTURE(of);
    const ClaimResult claim = tail_claim(of + R"(, "is": 0)");
    CHECK(claim.basis == Basis::kExact);
    CHECK(std::abs(claim.actual.value() / chance - 1) < 1e-9);
    CHECK(claim.verdict == ClaimVerdict::kRefuted);
    CHECK(tail_claim(of + R"(, "max": "1%")").actual == claim.actual);
  }
  CHECK(tail_claim(R"("of": "tries", "value": 2.5, "is": 0)").verdict == ClaimVerdict::kHolds);
}

TEST_CASE("a tail is certain only if it is so, however far out it lies") {
  using enum ClaimVerdict;
  CHECK(tail_claim(R"("of": "total <= 12", "is": 1)").verdict == kHolds);
  CHECK(tail_claim(R"("of": "total > 12", "max": 0)").verdict == kHolds);
  CHECK(tail_claim(R"("of": "tries <= 150", "min": 1)").verdict == kRefuted);
  CHECK(tail_claim(R"("of": "tries <= 500", "min": 1)").verdict == kRefuted);
  CHECK(tail_claim(R"("of": "tries >= 1", "min": 1)").verdict == kHolds);
  const ClaimResult far = tail_claim(R"("of": "tries > 500", "is": 0)");
  CHECK(far.verdict == kRefuted);
  CHECK(std::abs(far.actual.value() / std::pow(0.75, 500) - 1) < 1e-9);
  CHECK(tail_claim(R"("of": "never <= 1", "is": 1)").verdict == kUndecided);
}

// At 0.99 a try, more than 20 tries have the chance 1e-40.
TEST_CASE("a rate or a choice that fails only far out in a long loop is not certain") {
  const auto [claim, verdict] = GENERATE(table<std::string, ClaimVerdict>({
      {R"("of": "soon", "is": 1)", ClaimVerdict::kRefuted},
      {R"("of": "soon", "min": "if 2 > 1 then 1 else 0.9")", ClaimVerdict::kRefuted},
      {R"x("of": "soon", "is": "1 - pow(0.01, 20)")x", ClaimVerdict::kHolds},
      {R"("of": "soon", "about": "100%")", ClaimVerdict::kHolds},
      {R"("of": "pace", "value": "quick", "min": "100%")", ClaimVerdict::kRefuted},
      {R"("of": "pace", "value": "slow", "is": 0)", ClaimVerdict::kRefuted},
      {R"("of": "ever", "is": 1)", ClaimVerdict::kHolds},
  }));
  CAPTURE(claim);
  const Results results = test::run_scenario(R"(var hp = 30
var tries = 0
while hp > 0 {
  tries += 1
  if chance(0.99) { hp -= 30 }
}
output soon = tries <= 20
output pace = if tries <= 20 then "quick" else "slow"
output ever = tries > 0)",
                                             R"("trials": 0, "claims": [{)" + claim + "}]");
  CHECK(results.cases.at(0).claims.at(0).verdict == verdict);
}

// The root of a uniform draw is at most x with the chance x^2. The threshold lies inside a cell.
TEST_CASE("a tail of an unsolved number is counted trial by trial") {
  const ClaimResult claim = tail_claim(R"("of": "root <= 0.7003", "min": "48%")", false);
  CHECK(claim.verdict == ClaimVerdict::kHolds);
  CHECK(claim.interval.value().contains(0.7003 * 0.7003));
}

TEST_CASE("a tail of a case that is cut off is undecided") {
  const Results results =
      test::run_scenario("var n = 0\nwhile chance(0.9) limit 5 { n += 1 }\noutput n = n",
                         R"("trials": 1000, "claims": [{"of": "n <= 5", "min": 0.5}])",
                         {.exact = GENERATE(true, false)});
  CHECK(results.cases.at(0).claims.at(0).verdict == ClaimVerdict::kUndecided);
}

TEST_CASE("a bound may be an expression over the inputs") {
  const ClaimResult claim = tail_claim(R"("of": "total", "min": "goal - 3", "max": "goal")");
  CHECK(claim.verdict == ClaimVerdict::kHolds);
  CHECK(claim.min == 7);
  CHECK(claim.max_text == "goal");
  CHECK(tail_claim(R"("of": "total", "max": "goal / 2")").verdict == ClaimVerdict::kRefuted);
  CHECK(tail_claim(R"("of": "total >= 7", "min": "goal / 17")").verdict == ClaimVerdict::kRefuted);
}

TEST_CASE("a comparison that has no meaning is refused") {
  const auto [claim, message] = GENERATE(table<std::string, std::string>({
      {R"("of": "coin == 1", "min": 0)", "is a share already"},
      {R"("of": "kind < hit", "min": 0)", "has no order"},
      {R"("of": "total <=", "min": 0)", "as in `rounds <= 8`"},
      {R"("of": "3 <= total", "min": 0)", "with the output first"},
      {R"("of": "total > goal == 3", "min": 0)", "is true or false"},
      {R"("of": "total > 3 and total < 9", "min": 0)", "is one comparison"},
      {R"("of": "total > 3", "max": "9 * goal")", "never above 1"},
      {R"("of": "total > tries", "min": 0)", "is an output"},
      {R"("of": "total > 3", "value": 4, "min": 0)", "takes no `value`"},
      {R"("of": "total > 3", "min": 90)", R"(Did you mean "90%"?)"},
      {R"("of": "total", "min": "goal", "max": 8)", "`max` of 8, below its `min` of 10"},
  }));
  const std::string keys = claim;
  CHECK_THAT(test::input_error_of([&] { tail_claim(keys); }), ContainsSubstring(message));
}

// The share that is read off a table, against a rule in which the user wrote the comparison.
TEST_CASE("a tail read off a generated distribution is that of the comparison itself") {
  const int seed = GENERATE(range(0, 24));
  const std::string value = "max(dice(" + std::to_string(1 + seed % 3) + ", 6), randint(1, " +
                            std::to_string(2 + seed) + ")) / 2";
  const std::string comparison =
      std::array{" < ", " <= ", " > ", " >= ", " == ", " != "}[seed % 6] +
      std::to_string(1 + seed % 5);
  const Results results = test::run_scenario(
      "let x = " + value + "\noutput x = x\noutput met = x" + comparison,
      R"("trials": 1000, "claims": [{"of": "x)" + comparison + R"(", "min": 0}])",
      {.exact = GENERATE(true, false)});
  const CaseResult& result = results.cases.at(0);
  CHECK(std::abs(*result.claims.at(0).actual - *result.outputs.at(1).figure.best()) < 1e-14);
}

}  // namespace
}  // namespace truehit
