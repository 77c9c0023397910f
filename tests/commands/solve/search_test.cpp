#include "engine/commands/solve/search.h"

#include <cmath>

#include "tests/support/catch.h"
#include "tests/support/rule_text.h"
#include "tests/support/run_scenario.h"

namespace truehit::test {
namespace {

Answer answer_to(std::string_view text, std::string_view domain, std::string_view want,
                 const SearchOptions& options = {}) {
  const Scenario scenario = make_scenario(text);
  const Rule& rule = *scenario.rule;
  return search(rule, scenario.make_case(0), parse_domain(rule, domain), parse_goal(rule, want),
                options);
}

std::vector<Interval> ranges_of(const Answer& answer) {
  return common_ranges({&answer, 1});
}

using Ranges = std::vector<Interval>;

constexpr std::string_view kTwoDice = "input n: int 0..20\noutput hit = dice(2, 6) == n";
constexpr std::string_view kBet =
    "input p: real 0..1\noutput value = if chance(p) then 3 else -1\nformula value = 4 * p - 1";

}  // namespace

// Two dice give n in 6 - |n - 7| ways of 36.
TEST_CASE("whole numbers give every range that meets the target") {
  CHECK(ranges_of(answer_to(kTwoDice, "n", "hit >= 10%")) == Ranges{{5, 9}});
  CHECK(ranges_of(answer_to(kTwoDice, "n", "hit < 10%")) == Ranges{{0, 4}, {10, 20}});
  CHECK(ranges_of(answer_to(kTwoDice, "n=6..", "hit == 0")) == Ranges{{13, 20}});
  CHECK(ranges_of(answer_to(kTwoDice, "n", "hit = 0.0833333333333")) == Ranges{{4, 4}, {10, 10}});
}

TEST_CASE("a figure that rounding puts just off the target is on it") {
  const std::string rule =
      "input n: int 0..9\noutput hit = chance(n / 10)\nformula hit = n * 0.1";  // 3 * 0.1 > 0.3
  CHECK(ranges_of(answer_to(rule, "n", "hit <= 30%")) == Ranges{{0, 3}});
  CHECK(ranges_of(answer_to(rule, "n", "hit > 30%")) == Ranges{{4, 9}});
}

TEST_CASE("with no answer there is a nearest miss") {
  const Answer answer = answer_to(kTwoDice, "n", "hit >= 50%");
  CHECK_FALSE(answer.passed());
  CHECK(answer.nearest.value_or(Probe{}).at == 7);
}

TEST_CASE("a real crossing is found to the last bit") {
  CHECK(ranges_of(answer_to(kBet, "p", "value >= 0")) == Ranges{{0.25, 1}});
  CHECK(ranges_of(answer_to(kBet, "p", "value = 0")) == Ranges{{0.25, 0.25}});
  CHECK(ranges_of(answer_to(kBet, "p", "value > 0")) == Ranges{{std::nextafter(0.25, 1), 1}});
  const Ranges roots = ranges_of(answer_to("input x: real -3..3\noutput y = x * x", "x", "y = 2"));
  REQUIRE(roots.size() == 2);
  CHECK(std::abs(roots[0].low + std::sqrt(2)) < 1e-15);
  CHECK(std::abs(roots[1].high - std::sqrt(2)) < 1e-15);
}

TEST_CASE("a real staircase gives whole steps, and none for a value that it jumps") {
  const std::string rule = "input x: real 0..7\noutput y = floor(x)";
  CHECK(ranges_of(answer_to(rule, "x", "y = 3")) == Ranges{{3, std::nextafter(4, 0)}});
  CHECK(answer_to(rule, "x", "y = 3.5").ranges.empty());
}

TEST_CASE("an end that rounding would put outside its range is shown inside") {
  const Stretch step =
      answer_to("input x: real 0..7\noutput y = floor(3 * x)", "x", "y = 2").ranges.at(0);
  CHECK_FALSE(step.low.shown);  // two thirds rounds up
  CHECK(step.high.shown == 0.999999999999);
  CHECK(answer_to("input x: real 0..7\noutput y = floor(3 * x)", "x", "y >= 1")
            .ranges.at(0)
            .low.shown == 0.333333333334);
  CHECK(answer_to(kBet, "p", "value > 0").ranges.at(0).low.shown == 0.250000000001);
  CHECK_FALSE(answer_to(kBet, "p", "value >= 0.2").ranges.at(0).low.shown);
}

TEST_CASE("refused values are skipped and counted") {
  const std::string rule = "input n: int 1..10\nrequire mod(n, 4) != 0, \"no fours\"\noutput y = n";
  const Answer answer = answer_to(rule, "n", "y >= 3");
  CHECK(ranges_of(answer) == Ranges{{3, 3}, {5, 7}, {9, 10}});
  CHECK(answer.skipped == 2);
  CHECK_THAT(input_error_of([&] { answer_to(rule, "n=4..4", "y > 0"); }),
             ContainsSubstring("no fours"));
}

TEST_CASE("choices are searched, and so are their shares") {
  const std::string rule =
      "input die: \"d4\" | \"d6\" | \"d8\"\n"
      "let sides = match die {\n\"d4\" => 4\n\"d6\" => 6\nelse => 8\n}\n"
      "output kind = if dice(1, sides) > 3 then \"high\" else \"low\"";
  CHECK(ranges_of(answer_to(rule, "die", "kind.high >= 50%")) == Ranges{{1, 2}});
  CHECK(ranges_of(answer_to(rule, "die", "kind[LOW] > 0.5")) == Ranges{{0, 0}});
}

TEST_CASE("a formula that is wrong at the answer is caught") {
  const std::string rule = "input n: int 0..10\noutput hit = dice(1, 10) < n\nformula hit = n / 10";
  const Answer answer = answer_to(rule, "n", "hit >= 50%");
  CHECK_FALSE(answer.passed());
  CHECK(answer.disagreement.value_or(Disagreement{}).at == 5);
  CHECK(ranges_of(answer_to(rule, "n", "hit >= 50%", {.formula = false})) == Ranges{{6, 10}});
}

TEST_CASE("a simulation is marked, and leaves out what it cannot tell") {
  const Answer answer = answer_to(
      "input n: int -3..3\noutput hit = normal(0, 1) * normal(0, 1) < n", "n", "hit >= 50%");
  CHECK(answer.basis == Basis::kSimulation);
  CHECK(ranges_of(answer) == Ranges{{1, 3}});
  CHECK(answer.undecided == 1);  // at 0 it is one half, by symmetry
}

TEST_CASE("a bad question says what to try") {
  const auto error = [](std::string_view domain, std::string_view want) {
    return input_error_of([&] { answer_to("input aim: int\noutput hit = aim > 0", domain, want); });
  };
  CHECK_THAT(error("aim", "hit > 0"), ContainsSubstring("--for aim=0..100"));
  CHECK_THAT(error("ain", "hit > 0"), ContainsSubstring("Did you mean `aim`"));
  CHECK_THAT(error("aim=5..1", "hit > 0"), ContainsSubstring("is empty"));
  CHECK_THAT(error("aim=0..x", "hit > 0"), ContainsSubstring("--for: expected a whole number"));
  CHECK_THAT(error("aim=0..1e9", "hit > 0"), ContainsSubstring("narrower"));
  CHECK_THAT(error("aim=0..9", "hit"), ContainsSubstring("in quotes"));
  CHECK_THAT(error("aim=0..9", "hit >= 90"), ContainsSubstring("% sign"));
  CHECK_THAT(error("aim=0..9", "hits > 0"), ContainsSubstring("Did you mean `hit`"));
}

}  // namespace truehit::test
