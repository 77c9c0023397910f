#include <fmt/format.h>

#include <string>

#include "engine/evaluate/evaluator.h"
#include "tests/support/catch.h"
#include "tests/support/run_scenario.h"

namespace truehit {
namespace {

CaseResult solved_case(const std::string& rule, const std::string& claims = "") {
  return test::run_scenario(rule, R"("trials": 0, "claims": [)" + claims + "]").cases.at(0);
}

std::string missing(const std::string& aim, const std::string& limit = "20") {
  return "var n = 0\nwhile not chance(" + aim + ") limit " + limit + " { n += 1 }\noutput n = n\n";
}

std::string advice_for_rule(const std::string& text, bool exact = true) {
  const Rule rule = compile_rule({"test.rule", text});
  const Control control;
  Evaluator evaluator({.threads = 1}, control);
  const Quantity first;
  const Methods methods{.exact = exact, .trials = 4, .level = 0.05};
  return evaluator.read(rule, {}, {&first, 1}, methods).front().cut_off.advice;
}

TEST_CASE("a reading of a long loop's mean is exact, whether or not a brief try finds it") {
  const Rule rule =
      compile_rule({"test.rule", "var n = 1\nwhile not chance(1e-7) { n += 1 }\noutput n = n"});
  const Control control;
  const Quantity first;
  for (const double seconds : {1.0, 0.001}) {
    Evaluator evaluator({.threads = 1, .budget = {.seconds = seconds}}, control);
    const Reading reading = evaluator.read(rule, {}, {&first, 1}, {}).front();
    CHECK(reading.basis == Basis::kExact);
    CHECK_THAT(reading.value, WithinRel(1e7, 1e-13));
  }
}

// 0.37^21 is 8.6e-10, which is harmless, and the limit takes 1.4e-9 off the mean of 37 / 63.
TEST_CASE("a formula or claim for the endless loop matches while the cut-off is harmless") {
  for (int aim = 63; aim < 100; ++aim) {
    CAPTURE(aim);
    const std::string p = std::to_string(aim) + " / 100";
    const std::string mean = fmt::format("(1 - {0}) / ({0})", p);
    CHECK(solved_case(missing(p) + "formula n = " + mean, R"({"of": "n", "is": ")" + mean + "\"}")
              .passed());
  }
  CHECK_FALSE(solved_case(missing("0.63") + "formula n = 37 / 63 + 1e-6").passed());

  const std::string ends = R"(var hit = false
while not hit limit 21 { hit = chance(0.63) }
output hit = hit
output sixes = dice(20, 6) == 120
formula hit = 1)";
  CHECK(solved_case(ends, R"({"of": "hit", "is": 1})").passed());
  CHECK_FALSE(solved_case(ends, R"({"of": "sixes", "is": 0})").passed());
}

// Without the limit the mean is 0.63 / (1 - 2 * 0.37), of which the limit takes off 0.14%.
TEST_CASE("a formula that a harmless cut-off does part from the exact value names the limit") {
  const std::string rule =
      "var stake = 1\nwhile chance(0.37) limit 20 { stake = 2 * stake }\noutput stake = stake\n";
  const OutputResult near = solved_case(rule + "formula stake = 0.63 / 0.26").outputs.at(0);
  CHECK(near.verdict == Verdict::kDiffers);
  CHECK_THAT(near.limit_advice, ContainsSubstring("raise the limit of 20 at line 2"));
  CHECK(solved_case(missing("0.63") + "formula n = 0.6").outputs.at(0).limit_advice.empty());
}

TEST_CASE("in a case that is cut off no output agrees and no claim is decided") {
  const Results results = test::run_scenario(
      missing("0.03"),
      R"("trials": 1000, "claims": [{"of": "n", "max": 15}, {"of": "n", "min": 30}])");
  CHECK(results.cases.at(0).outputs.at(0).verdict == Verdict::kUnchecked);
  CHECK(results.summary.agree == 0);
  for (const ClaimResult& claim : results.cases[0].claims) {
    CHECK(claim.verdict == ClaimVerdict::kUndecided);
  }
}

TEST_CASE("the advice on a cut-off names the loop, and a higher limit only if one could help") {
  CHECK(advice_for_rule(missing("0.03")) == "raise the limit of 20 at line 2 of test.rule");
  // (1 - 1e-7)^1000000 is 0.9.
  for (const std::string aim : {"0", "1e-7"}) {
    CHECK_THAT(advice_for_rule(missing(aim)),
               ContainsSubstring("line 2 of test.rule, since no limit is high enough"));
  }
  CHECK_THAT(advice_for_rule(missing("1e-9", "1000000"), false),
             ContainsSubstring("line 2 of test.rule, since its limit is the highest allowed"));
  // The chance of ending grows with the passes, so that all are cut off says nothing of the next.
  CHECK_THAT(
      advice_for_rule("var hp = 500\nwhile hp > 0 limit 9 { hp -= dice(1, 6) }\noutput hp = hp"),
      ContainsSubstring("raise the limit of 9 at line 2"));

  CHECK_THAT(advice_for_rule(
                 "var hit = false\nwhile not hit limit 9 { hit = chance(1e-7) }\noutput hit = hit"),
             ContainsSubstring("no limit is high enough"));
  CHECK_THAT(advice_for_rule(
                 "var n = 0\nwhile n < 50 and not chance(1e-7) limit 9 { n += 1 }\noutput n = n"),
             ContainsSubstring("raise the limit of 9"));

  const std::string two = "var m = 0\nwhile chance(0.01) limit 99 { m += 1 }\n" + missing("1e-3");
  CHECK_THAT(advice_for_rule(two), ContainsSubstring("line 4") && !ContainsSubstring("line 2"));
  CHECK_THAT(advice_for_rule(two, false),
             ContainsSubstring("line 4") && ContainsSubstring("line 2"));
}

}  // namespace
}  // namespace truehit
