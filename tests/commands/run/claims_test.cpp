#include "engine/commands/run/claims.h"

#include <string>

#include "tests/support/catch.h"
#include "tests/support/run_scenario.h"

namespace truehit {
namespace {

constexpr std::string_view kClaimedRule = R"(input sides: int = 8
let x = randint(1, sides)
output low = x == 1
output derived = x == 1
formula derived = 1 / sides
output roll = x
output kind = if x <= 2 then "low" else "high"
output unseen = x given x > 100
output real = uniform(0, 1))";

Results run_claim(const std::string& claim, bool exact) {
  return test::run_scenario(kClaimedRule, R"("trials": 1e5, "claims": [{)" + claim + "}]",
                            {.exact = exact});
}

ClaimResult judged(const std::string& claim, bool exact) {
  return run_claim(claim, exact).cases.at(0).claims.at(0);
}

TEST_CASE("a claim is judged on the exact value, else the closed form, else the simulation") {
  CHECK(judged(R"("of": "derived", "is": 0.125)", true).basis == Basis::kExact);
  CHECK(judged(R"("of": "derived", "is": 0.125)", false).basis == Basis::kFormula);
  CHECK(judged(R"("of": "low", "is": 0.125)", false).basis == Basis::kSimulation);
  const ClaimResult unseen = judged(R"("of": "unseen", "is": 1)", GENERATE(true, false));
  CHECK(unseen.basis == Basis::kNothing);
  CHECK(unseen.verdict == ClaimVerdict::kUndecided);
}

TEST_CASE("claims of every form get their verdicts") {
  using enum ClaimVerdict;
  struct Row {
    std::string claim;
    ClaimVerdict on_exact;
    ClaimVerdict on_simulation;
  };
  const std::vector<Row> rows{
      {R"("of": "low", "is": "1 / sides")", kHolds, kHolds},
      {R"("of": "low", "is": 0.1250000001)", kHolds, kHolds},
      {R"("of": "low", "is": 0.1250000002)", kRefuted, kHolds},
      {R"("of": "low", "is": 0.14)", kRefuted, kRefuted},
      {R"("of": "low", "about": "12%")", kHolds, kHolds},
      {R"("of": "low", "about": "13%")", kHolds, kHolds},
      {R"("of": "low", "about": "12.49%")", kRefuted, kHolds},
      {R"("of": "low", "about": "14%")", kRefuted, kRefuted},
      {R"("of": "low", "min": 0.1, "max": 0.15)", kHolds, kHolds},
      {R"("of": "low", "min": 0.1250000001)", kHolds, kUndecided},
      {R"("of": "low", "max": 0.1249)", kRefuted, kUndecided},
      {R"("of": "low", "max": 0.11)", kRefuted, kRefuted},
      {R"("of": "roll", "is": 4.5)", kHolds, kHolds},
      {R"("of": "roll", "is": 4.6)", kRefuted, kRefuted},
      {R"("of": "roll", "min": 4.5)", kHolds, kUndecided},
      {R"("of": "roll", "value": 3, "is": 0.125)", kHolds, kHolds},
      {R"("of": "roll", "value": 9, "is": 0)", kHolds, kHolds},
      {R"("of": "roll", "value": 3, "is": 0)", kRefuted, kRefuted},
      {R"("of": "kind", "value": "low", "is": 0.25)", kHolds, kHolds},
      {R"("of": "kind", "value": "high", "max": 0.7)", kRefuted, kRefuted},
      {R"("of": "real", "value": 0.5, "is": 0)", kUndecided, kUndecided},
  };
  for (const Row& row : rows) {
    CAPTURE(row.claim);
    CHECK(judged(row.claim, true).verdict == row.on_exact);
    CHECK(judged(row.claim, false).verdict == row.on_simulation);
  }
}

TEST_CASE("a run fails on a claim that is undecided or not as expected") {
  const auto status = [](const std::string& claim) {
    return run_claim(R"("of": "low", )" + claim, false).summary.exit_status();
  };
  CHECK(status(R"("is": 0.125)") == 0);
  CHECK(status(R"("is": 0.2)") == 1);
  CHECK(status(R"("is": 0.2, "expect": "refuted")") == 0);
  CHECK(status(R"("is": 0.125, "expect": "refuted")") == 1);
  CHECK(status(R"("min": 0.125)") == 1);
  CHECK(status(R"("min": 0.125, "expect": "refuted")") == 1);
}

TEST_CASE("one trial in 1e15 refutes a claim of never") {
  const Rule rule{.outputs = {Output{}}};
  OutputTally tally;
  tally.add(std::vector<Histogram::Bin>{{0, 999'999'999'999'999}, {1, 1}});
  const Evidence evidence{.output = rule.outputs[0], .tally = tally};
  CHECK(judge_claim(rule, {}, {0, 0}, evidence, {}, 1e-6).verdict == ClaimVerdict::kRefuted);
}

TEST_CASE("a claim's result restates it") {
  const ClaimResult claim = judged(R"("of": "kind", "value": "low", "is": "2 / sides")", true);
  CHECK(claim.of == "kind");
  CHECK(claim.value == ScalarValue("low"));
  CHECK(claim.is == 0.25);
  CHECK(claim.is_text == "2 / sides");
  CHECK(claim.actual == 0.25);
}

}  // namespace
}  // namespace truehit
