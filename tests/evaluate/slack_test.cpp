// No slack turns a tiny chance into "never", or a near certainty into "always".
#include <string>

#include "engine/evaluate/evaluator.h"
#include "tests/support/catch.h"
#include "tests/support/run_scenario.h"

namespace truehit {
namespace {

// Twenty sixes have the chance 6^-20, which is 2.7351e-16, and thirty 4.5e-24.
constexpr std::string_view kRare = R"(input p: real = 0.5
let sixes = dice(20, 6) == 120
output rare = sixes
output usual = not sixes
output surer = dice(30, 6) < 180
output likely = not chance(1e-12)
output vanishing = dice(500, 6) == 3000
output kind = if sixes then "jackpot" else "plain"
output prize = if sixes then 2 else 0
output tail = max(normal(0, 1) - 9, 0)
output dust = 1e-20 * randint(1, 6)
output residue = 0.1 + 0.2 - 0.3
output never = randint(1, 6) > 6
output always = randint(1, 6) <= 6
output edge = uniform(0, 1) * 0.1 * 3 <= 0.3
)";

ClaimVerdict verdict_of(std::string_view rule, const std::string& claim, bool exact = true) {
  return test::run_scenario(rule, R"("trials": 0, "claims": [{)" + claim + "}]", {.exact = exact})
      .cases.at(0)
      .claims.at(0)
      .verdict;
}

Verdict formula_verdict(const std::string& value, const std::string& formula) {
  return test::run_scenario("output x = " + value + "\nformula x = " + formula, R"("trials": 0)")
      .cases.at(0)
      .outputs.at(0)
      .verdict;
}

TEST_CASE("a claim of never or always is refuted by any chance that the solver finds") {
  for (const std::string claim : {R"("rare", "is": 0)",
                                  R"("rare", "max": 0)",
                                  R"("rare", "max": 1e-16)",
                                  R"("rare", "min": 5e-16)",
                                  R"("rare", "is": "p - 0.5")",
                                  R"j("rare", "is": "pow(6, -21)")j",
                                  R"("usual", "is": 1)",
                                  R"("usual", "min": "100%")",
                                  R"("surer", "is": 1)",
                                  R"("likely", "min": 1)",
                                  R"("likely", "min": 0.9999999999999)",
                                  R"("vanishing", "max": 0)",
                                  R"("kind", "value": "jackpot", "is": 0)",
                                  R"("kind", "value": "plain", "min": 1)",
                                  R"("prize", "value": 0, "is": 1)",
                                  R"("prize", "max": 0)",
                                  R"("tail", "is": 0)",
                                  R"("dust", "is": 0)",
                                  R"("dust", "is": 4e-20)",
                                  R"("never", "min": 1e-18)",
                                  R"("always", "max": 0.9999999999)"}) {
    CAPTURE(claim);
    CHECK(verdict_of(kRare, "\"of\": " + claim) == ClaimVerdict::kRefuted);
  }
  for (const std::string claim :
       {R"("rare", "max": 3e-16)", R"("rare", "min": 0)", R"j("rare", "is": "pow(6, -20)")j",
        R"("rare", "about": "0.0%")", R"("usual", "max": 1)", R"("usual", "about": "100%")",
        R"j("surer", "is": "1 - pow(6, -30)")j", R"("likely", "is": 0.999999999999)",
        R"("vanishing", "max": 1e-305)", R"("dust", "is": 3.5e-20)", R"("residue", "is": 0)",
        R"("never", "is": 0)", R"("never", "is": "1 - 0.7 - 0.3")", R"("always", "min": 1)",
        R"("edge", "is": 1)"}) {
    CAPTURE(claim);
    CHECK(verdict_of(kRare, "\"of\": " + claim) == ClaimVerdict::kHolds);
  }
}

TEST_CASE("a formula of 0 or 1 differs from a tiny exact chance, unless rounding made it so") {
  using enum Verdict;
  CHECK(formula_verdict("dice(20, 6) == 120", "0") == kDiffers);
  CHECK(formula_verdict("dice(20, 6) == 120", "max(0, 0.3 - 0.5)") == kDiffers);
  CHECK(formula_verdict("dice(20, 6) == 120", "pow(1 / 6, 21)") == kDiffers);
  CHECK(formula_verdict("dice(20, 6) == 121", "pow(1 / 6, 20)") == kDiffers);
  CHECK(formula_verdict("dice(30, 6) < 180", "1") == kDiffers);
  CHECK(formula_verdict("dice(30, 6) < 180", "min(1, 1.2)") == kDiffers);
  CHECK(formula_verdict("not chance(1e-12)", "1 - 1e-10") == kDiffers);

  CHECK(formula_verdict("dice(20, 6) == 120", "pow(1 / 6, 20)") == kAgrees);
  CHECK(formula_verdict("dice(30, 6) < 180", "1 - pow(1 / 6, 30)") == kAgrees);
  CHECK(formula_verdict("dice(500, 6) < 3000", "1 - pow(1 / 6, 500)") == kAgrees);
  CHECK(formula_verdict("dice(500, 6) == 3000", "pow(1 / 6, 500)") == kAgrees);
  CHECK(formula_verdict("sum(chance(1e-300) for i in 1..9)", "9e-300") == kAgrees);
  CHECK(formula_verdict("chance(1e-20) or chance(1e-20)", "1 - pow(1 - 1e-20, 2)") == kAgrees);
  CHECK(formula_verdict("normal(0, 1) > 10", "(1 - erf(10 / sqrt(2))) / 2") == kAgrees);
  CHECK(formula_verdict("normal(0, 1) < 10", "(1 + erf(10 / sqrt(2))) / 2") == kAgrees);
  CHECK(formula_verdict("randint(1, 10) > 10", "(1 - 0.7 - 0.3) * 0.7") == kAgrees);
  CHECK(formula_verdict("randint(1, 10) <= 10", "0.7 + 0.2 + 0.1") == kAgrees);
}

TEST_CASE("chances that add up to 1 but for a last bit are a certainty") {
  CHECK(formula_verdict("chance(0.7 + 0.2 + 0.1)", "1") == Verdict::kAgrees);
  CHECK(formula_verdict("not chance(0.7 + 0.2 + 0.1)", "0") == Verdict::kAgrees);
  CHECK(formula_verdict("chance(1 - 1e-15)", "1") == Verdict::kDiffers);
}

TEST_CASE("an endless loop's formula matches past a harmless limit") {
  const auto verdict = [](const std::string& formula) {
    const std::string rule =
        "var n = 0\nwhile chance(0.5) limit 100 { n += 1 }\noutput x = n > 200\nformula x = ";
    return test::run_scenario(rule + formula, R"("trials": 0)").cases.at(0).outputs.at(0).verdict;
  };
  CHECK(verdict("pow(0.5, 201)") == Verdict::kAgrees);
  CHECK(verdict("pow(0.5, 60)") == Verdict::kDiffers);
}

TEST_CASE("a formula alone settles never and always only as far as its arithmetic does") {
  using enum ClaimVerdict;
  const auto verdict = [](const std::string& formula, const std::string& claim) {
    return verdict_of("output x = chance(0.5)\nformula x = " + formula, R"("of": "x", )" + claim,
                      false);
  };
  CHECK(verdict("pow(1 - 0.5, 60)", R"("is": 0)") == kRefuted);
  CHECK(verdict("1 - 1e-11", R"("min": 1)") == kRefuted);
  CHECK(verdict("1 - pow(0.5, 60)", R"("is": 1)") == kUndecided);
  CHECK(verdict("pow(0.5, 2000)", R"("max": 0)") == kUndecided);
  CHECK(verdict("1 - pow(0.5, 60)", R"("min": 0.99)") == kHolds);
  for (const char* near : {"1 - pow(0.5, 2000)", "1 - exp(-50)", "exp(-1e-20)", "erf(10)",
                           "pow(0.5, 1e-20)", "sqrt(1 - 1e-20)", "1 / (1 + 1e-20)"}) {
    CAPTURE(near);
    CHECK(verdict(near, R"("min": 1)") == kUndecided);
  }
  for (const char* near : {"exp(-1000)", "1e-200 * 1e-200", "1e-200 / 1e200", "1 - erf(10)"}) {
    CAPTURE(near);
    CHECK(verdict(near, R"("max": 0)") == kUndecided);
  }
  for (const char* certain : {"1 - pow(0, 3)", "pow(0.3, 0)", "pow(1, 0.3)", "exp(0)", "1 - log(1)",
                              "pow(0.5, 2) * 4", "sqrt(4) / 2", "1 - 0 * 0.3", "0.3 / 0.3"}) {
    CAPTURE(certain);
    CHECK(verdict(certain, R"("min": 1)") == kHolds);
  }
  CHECK(verdict("min(1, 1.2)", R"("is": 1)") == kHolds);
  CHECK(verdict("1 / 3 + 2 / 3", R"("is": 1)") == kHolds);
  CHECK(verdict("1 - 0.7 - 0.3", R"("is": 0)") == kHolds);
}

TEST_CASE("a reading of a tiny chance does not admit 0, nor its complement 1") {
  const Rule rule = compile_rule({"test.rule", std::string(kRare)});
  const Control control;
  Evaluator evaluator({.threads = 1}, control);
  const auto admits = [&](std::size_t output, double target) {
    const Quantity quantity{output};
    return evaluator.read(rule, Inputs(1), {&quantity, 1}, {.target = target})[0].admits(target);
  };
  CHECK_FALSE(admits(0, 0));
  CHECK_FALSE(admits(1, 1));
  CHECK(admits(10, 0));
}

}  // namespace
}  // namespace truehit
