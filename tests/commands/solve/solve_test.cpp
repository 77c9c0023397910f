#include "engine/commands/solve/solve.h"

#include <cmath>

#include "tests/support/catch.h"
#include "tests/support/memory_files.h"
#include "tests/support/rule_text.h"

namespace truehit::test {
namespace {

Answer answer_to(std::string_view text, const std::string& domain, const std::string& want,
                 bool formula = true, const Settings& settings = {}) {
  const MemoryFiles files({{"test.rule", std::string(text)}});
  const SolveRequest request{{{"test.rule"}}, std::nullopt, domain, want, formula};
  return solve(request, settings, {.files = &files}).answers.at(0);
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

TEST_CASE("a fight that can always be missed is certain to end soon only with no misses") {
  const std::string_view fight =
      "input misses: int 0..3\nvar hp = 30\nvar rounds = 0\n"
      "while hp > 0 {\n rounds += 1\n if not chance(misses / 200) { hp -= randint(5, 10) }\n}\n"
      "output rounds = rounds";
  CHECK(ranges_of(answer_to(fight, "misses", "chance(rounds <= 20) >= 100%")) == Ranges{{0, 0}});
  CHECK(ranges_of(answer_to(fight, "misses", "chance(rounds <= 20) < 100%")) == Ranges{{1, 3}});
}

TEST_CASE("targets that touch share that value, unless one is strict or a step ends there") {
  const auto common = [](const std::string& want) {
    const std::string rule =
        "input p: real 0..1\noutput a = chance(p)\noutput b = chance(1 - p)\n"
        "output step = floor(3 * p)";
    const MemoryFiles files({{"test.rule", rule}});
    const SolveRequest request{{{"test.rule"}}, std::nullopt, "p", want};
    return common_ranges(solve(request, {}, {.files = &files}).answers);
  };
  for (const char* want : {"a = 1/3 and b = 2/3", "b = 2/3 and a = 1/3", "a >= 1/3 and b >= 2/3",
                           "a <= 1/3 and b <= 2/3 and a >= 1/3"}) {
    CAPTURE(want);
    const Ranges found = common(want);
    REQUIRE(found.size() == 1);
    CHECK(std::abs(found[0].low - 1.0 / 3) < 1e-15);
    CHECK(std::abs(found[0].high - 1.0 / 3) < 1e-15);
  }
  for (const char* want :
       {"a > 1/3 and a <= 1/3", "a > 1/3 and a < 1/3", "a = 1/3 and b = 0.666666",
        "step >= 1 and step <= 0", "a < 0.3 and b <= 0.7", "a < 0.7 and b <= 0.3",
        "step <= 0 and a >= 1/3", "step <= 0 and a = 1/3"}) {
    CAPTURE(want);
    CHECK(common(want).empty());
  }
}

// n dice hold a six with the chance 1 - (5/6)^n, which is 88.8% for 12 and 90.7% for 13.
TEST_CASE("the size of a pool and the weight in a pick are solved for") {
  const std::string_view dice = "input n: int 1..20\noutput six = highest(pool(n, 6))[1] == 6";
  CHECK(ranges_of(answer_to(dice, "n", "six >= 90%")) == Ranges{{13, 20}});
  const std::string_view loot = "input w: int 0..50\noutput gem = pick([1, 2, 3], [w, 7, 3]) == 1";
  CHECK(ranges_of(answer_to(loot, "w", "gem > 50%")) == Ranges{{11, 50}});
}

// Within three tries with the chance 1 - (1 - p)^3, which is 87.5% at a half.
TEST_CASE("a chance is solved for from 0, where its loop never ends") {
  const Answer answer =
      answer_to("input p: real 0..1\nvar n = 1\nwhile not chance(p) { n += 1 }\noutput n = n", "p",
                "chance(n <= 3) >= 87.5%");
  CHECK(std::abs(ranges_of(answer).at(0).low - 0.5) < 1e-9);
  CHECK(answer.skipped == 1);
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
  const ProbeRange step =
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
  CHECK(ranges_of(answer_to(rule, "die", "kind.high >= 50%")) == Ranges{{1, 1}, {2, 2}});
  CHECK(ranges_of(answer_to(rule, "die", "kind[LOW] > 0.5")) == Ranges{{0, 0}});
}

TEST_CASE("every one of many choices is listed") {
  std::string rule = "output hit = chance(0.5)\ninput foe: \"f0\"";
  for (int foe = 1; foe < 500; ++foe) rule += " | \"f" + std::to_string(foe) + '"';
  CHECK(answer_to(rule, "foe", "hit > 0").ranges.size() == 500);
}

TEST_CASE("rules that differ only in a used file are different rules") {
  const MemoryFiles files({{"a/main.rule", "use \"part\""},
                           {"a/part.rule", "input m: int = 0\ninput n: int 0..9\noutput y = n"},
                           {"b/main.rule", "use \"part\""},
                           {"b/part.rule", "input n: int 0..9\noutput y = n"},
                           {"a.json", R"({"rule": "a/main.rule"})"},
                           {"b.json", R"({"rule": "b/main.rule"})"}});
  const SolveRequest request{{{"a.json", "b.json"}}, std::nullopt, "n", "y > 3"};
  CHECK_THAT(input_error_of([&] { solve(request, {}, {.files = &files}); }),
             ContainsSubstring("different rules"));
}

TEST_CASE("a formula that is wrong at the answer is caught") {
  const std::string rule = "input n: int 0..10\noutput hit = dice(1, 10) < n\nformula hit = n / 10";
  const Answer answer = answer_to(rule, "n", "hit >= 50%");
  CHECK_FALSE(answer.passed());
  CHECK(answer.disagreement.value_or(Disagreement{}).at == 5);
  CHECK(ranges_of(answer_to(rule, "n", "hit >= 50%", false)) == Ranges{{6, 10}});
}

TEST_CASE("a formula is checked away from the answer, where being wrong would change it") {
  const std::string rule =
      "input n: int 0..999\noutput y = dice(1, 3) + (if n in 100..120 then 900 else n)\n"
      "formula y = n + 2";
  const double at = answer_to(rule, "n", "y >= 800").disagreement.value_or(Disagreement{}).at;
  CHECK((at >= 100 && at <= 120));
  CHECK(answer_to(rule, "n", "y >= 50").passed());
}

// The mean is n / 4.
TEST_CASE("a formula of an output that is not solved is checked against trials") {
  const std::string rule =
      "input n: int 0..9\noutput y = n * uniform(0, uniform(0, 1))\nformula y = n / ";
  CHECK(ranges_of(answer_to(rule + "4", "n", "y >= 2")) == Ranges{{8, 9}});
  CHECK(answer_to(rule + "4", "n", "y >= 2").passed());
  CHECK_FALSE(answer_to(rule + "2", "n", "y >= 2").passed());
}

TEST_CASE("no answer comes from a value at which only the formula has a figure") {
  const std::string output =
      GENERATE("output y = randint(1, n)", "output y = dice(1, max(n, 1)) given chance(n / 9)",
               "let u = uniform(0, uniform(0, 4))\noutput y = u * randint(1, floor(n + u / 9))");
  const Answer answer =
      answer_to("input n: int 0..9\n" + output + "\nformula y = (n + 1) / 2", "n", "y <= 3");
  CHECK(ranges_of(answer) == Ranges{{1, 5}});
  CHECK(answer.skipped == 1);
  CHECK(answer.passed());
}

TEST_CASE("the solver is used though a `given` cannot hold at both ends and in the middle") {
  const Answer answer =
      answer_to("input n: int 0..10\noutput y = dice(1, 6) + n given n in 2..3", "n", "y = 5.5");
  CHECK(answer.basis == Basis::kExact);
  CHECK(ranges_of(answer) == Ranges{{2, 2}});
}

TEST_CASE("a chance that is nearly 0 or 1 does not pass for it") {
  const std::string rule =
      "input n: int 0..70\nvar any = false\nfor i in 1..n { any = any or chance(0.5) }\n"
      "output any = any\noutput none = not any\n";
  const std::string formulas =
      GENERATE("", "formula any = 1 - pow(0.5, n)\nformula none = pow(0.5, n)");
  CHECK(answer_to(rule + formulas, "n", "any >= 100%").ranges.empty());
  CHECK(answer_to(rule + formulas, "n", "none = 0").ranges.empty());
  CHECK(ranges_of(answer_to(rule + formulas, "n", "none > 0")) == Ranges{{0, 70}});
  // 2^-30 is the first power below 1e-9, and 2^-54 the first below 1e-16.
  CHECK(ranges_of(answer_to(rule + formulas, "n", "any >= 0.999999999")) == Ranges{{30, 70}});
  CHECK(ranges_of(answer_to(rule + formulas, "n", "none <= 1e-16")) == Ranges{{54, 70}});
}

TEST_CASE("a simulation is marked, and leaves out what it cannot tell") {
  const Answer answer = answer_to(
      "input n: int -3..3\noutput hit = normal(0, 1) * normal(0, 1) < n", "n", "hit >= 50%");
  CHECK(answer.basis == Basis::kSimulation);
  CHECK(ranges_of(answer) == Ranges{{1, 3}});
  CHECK(answer.undecided == 1);  // at 0 it is one half, by symmetry
}

// The 21st miss in a row is cut off, and (1 - aim / 100)^21 is within 1e-9 only from an aim of 63.
TEST_CASE("no answer comes from a value whose trials are cut off") {
  const std::string loop =
      "input aim: int 1..100\nvar n = 0\nwhile not chance(aim / 100) limit 20 { n += 1 }\n"
      "output misses = n\n";
  const std::string formula = GENERATE("", "formula misses = 100 / aim - 1");
  const Answer answer = answer_to(loop + formula, "aim", "misses <= 15");
  CHECK(ranges_of(answer) == Ranges{{63, 100}});
  CHECK(answer.passed());  // it rests on exact values, whatever the formula says of endless loops
  CHECK(answer.cut_off == 62);
  CHECK(answer.skipped == 0);
  CHECK_THAT(input_error_of([&] { answer_to(loop + formula, "aim=1..9", "misses <= 15"); }),
             ContainsSubstring("cuts trials off"));

  // Unsolved, the sample shows it: 100,000 trials at an aim of 20 have some 900 that are cut off.
  const Answer sampled =
      answer_to(loop + formula, "aim", "misses <= 15", true, {.budget = {.seconds = 1e-9}});
  CHECK(sampled.ranges.at(0).low.at > 20);
}

TEST_CASE("the seed changes a simulated answer, and the threads do not") {
  const auto figure = [](const Settings& settings) {
    const char* rule = "input n: int 1..2\noutput y = n + normal(0, abs(normal(0, 1)))";
    return answer_to(rule, "n", "y > 0", true, settings).curve.at(0).reading.value;
  };
  CHECK(figure({.threads = 1}) == figure({.threads = 3}));
  CHECK(figure({}) != figure({.seed = 2}));
}

TEST_CASE("a bad question says what to try") {
  const auto error = [](const std::string& domain, const std::string& want) {
    return input_error_of([&] { answer_to("input aim: int\noutput hit = aim > 0", domain, want); });
  };
  CHECK_THAT(error("aim", "hit > 0"), ContainsSubstring("`for: aim=0..100`"));
  CHECK_THAT(error("ain", "hit > 0"), ContainsSubstring("Did you mean `aim`"));
  CHECK_THAT(error("aim=5..1", "hit > 0"), ContainsSubstring("is empty"));
  CHECK_THAT(error("aim=0..x", "hit > 0"), ContainsSubstring("`for`: expected a whole number"));
  CHECK_THAT(error("aim=0..1e9", "hit > 0"), ContainsSubstring("narrower"));
  CHECK_THAT(error("aim=0..9", "hit"), ContainsSubstring("in quotes"));
  CHECK_THAT(error("aim=0..9", "hit >= 90"), ContainsSubstring("% sign"));
  CHECK_THAT(error("aim=0..9", "hits > 0"), ContainsSubstring("Did you mean `hit`"));
}

}  // namespace truehit::test
