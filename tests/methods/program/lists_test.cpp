// How lists are lowered. That they then compute what the walk does is tested by replaying trials.
#include <algorithm>
#include <string>

#include "engine/methods/exact/solver.h"
#include "engine/methods/program/bind.h"
#include "tests/support/catch.h"
#include "tests/support/rule_text.h"

namespace truehit::test {
namespace {

struct Lowered {
  explicit Lowered(const std::string& text)
      : rule(rule_from(text)), program(bind_case(rule, Inputs(rule.inputs.size()))) {}

  std::ptrdiff_t count(Code code) const {
    return std::ranges::count(program.code, code, &Instruction::code);
  }

  Rule rule;
  Program program;
};

std::string refusal_of(const std::string& text) {
  return input_error_of([&] { const Lowered lowered(text); });
}

double mean_of(const std::string& text) {
  const Lowered lowered(text);
  return solve_exactly(lowered.program).outputs[0].mean.value_or(-1);
}

TEST_CASE("a list that no draw reaches leaves no instruction") {
  const Lowered lowered(R"(
    var xs = [mod(7 * i, 10) for i in 1..9 if i != 4]
    xs[2] += 3
    output x = 100 * sum(highest(xs, 3)) + 10 * counts(xs)[1] + min(xs))");
  // xs is 7, 7, 1, 5, 2, 9, 6, 3.
  CHECK(lowered.count(Code::kConstant) == std::ssize(lowered.program.code));
  CHECK(lowered.program.constant(lowered.program.outputs[0].value) == 2321);
}

TEST_CASE("every die of a pool is rolled, and an index within its range needs no check") {
  const Lowered lowered("output x = highest(pool(20, 20), 10)[randint(1, 10)]");
  CHECK(lowered.count(Code::kDraw) == 21);
  CHECK(lowered.count(Code::kCheck) == 0);
  CHECK(lowered.count(Code::kBinomial) == 0);
}

TEST_CASE("a long sort takes far fewer comparisons than there are pairs") {
  const Lowered lowered("output x = highest(pool(512, 100))[256]");
  CHECK(lowered.count(Code::kOperation) < 512 * 511 / 4);
}

TEST_CASE("a length that a loop changes is bounded by the loop's ranges") {
  const Lowered shrinking(R"(
    var left = 7
    while left > 0 { left -= sum(d == 6 for d in pool(left, 6)) }
    output x = left)");
  CHECK(shrinking.count(Code::kDraw) == 7);
  CHECK(shrinking.count(Code::kCheck) == 0);
  const Lowered growing(R"(
    var n = 1
    while n < 9 { n += 6 in pool(n, 6) }
    output x = n)");
  CHECK(growing.count(Code::kDraw) == 8);
}

TEST_CASE("a length that depends on its own list gets the bound that the rule sets") {
  // Each pass counts one more than the last, since every die is above 0, until there are 60.
  const std::string text = GENERATE(
      as<std::string>{},
      "var n = 0\nfor pass in 1..dice(1, 80) { n = sum(d > 0 for d in pool(min(n + 1, "
      "60), 2)) }\noutput x = n",
      "var n = 0\nvar left = dice(1, 80)\nwhile left > 0 and n < 60 { left -= 1; n = sum(d > 0 for "
      "d in pool(n + 1, 2)) }\noutput x = n",
      "var xs = []\nfor pass in 1..dice(1, 80) { xs = [1 for i in 1..min(sum(x == 1 for x in xs) + "
      "1, 60)] }\noutput x = len(xs)");
  INFO(text);
  // The mean of min(d80, 60).
  CHECK_THAT(mean_of(text), WithinRel((60 * 61 / 2.0 + 20 * 60) / 80, 1e-12));
}

TEST_CASE("a length's bound may rest on the elements of another list whose length is drawn") {
  // 12 / die is 12, 6 or 4, and a d2 has a mean of 1.5.
  CHECK_THAT(mean_of(R"(
    let first = pool(min(explode(2), 3), 3)
    output x = sum(pool(floor(12 / first[1]), 2)))"),
             WithinRel(22.0 / 3 * 1.5, 1e-12));
}

TEST_CASE("a length with no bound is refused, with the way to give it one") {
  const std::string text = GENERATE(
      as<std::string>{}, "output x = sum(pool(explode(6), 6))",
      "var n = 1\nwhile chance(0.5) { n += 1 }\noutput x = max([dice(1, 6) for i in 1..n])",
      "var xs = [1]\nwhile chance(0.5) { xs = pool(len(xs) + 1, 6) }\noutput x = sum(xs)",
      "var n = 1\nwhile n > 0 { n = sum(d > 1 for d in pool(n + 1, 6)) }\noutput x = n",
      "output x = sum(pool(randint(1, 10001), 6))");
  INFO(text);
  CHECK_THAT(refusal_of(text), ContainsSubstring("no bound") && ContainsSubstring("min(n, 50)"));
}

TEST_CASE("an endless loop that no draw steers is named, but not a short one with a long body") {
  CHECK_THAT(
      refusal_of("var n = 0\nwhile n != 7 { n += 2; let roll = pool(500, 6) }\noutput x = n"),
      ContainsSubstring("test.rule:2:1: this loop had not ended after"));
  CHECK_THAT(
      refusal_of("var n = 0\nwhile n < 50 { n += 1; let roll = pool(1e5, 6) }\noutput x = n"),
      ContainsSubstring("1000000 operations"));
}

TEST_CASE("a list past a limit is refused") {
  CHECK_THAT(refusal_of("output x = len([i for i in 0..100000])"),
             ContainsSubstring("100000 elements"));
  CHECK_THAT(refusal_of("output x = deal(2000, [1 for i in 1..2000])[2000]"),
             ContainsSubstring("1000000 operations"));
}

}  // namespace
}  // namespace truehit::test
