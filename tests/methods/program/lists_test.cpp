// How lists are lowered. That they then compute what the walk does is tested by replaying trials.
#include <algorithm>
#include <string>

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

TEST_CASE("a length with no bound is refused, with the way to give it one") {
  const std::string text = GENERATE(
      as<std::string>{}, "output x = sum(pool(explode(6), 6))",
      "var n = 1\nwhile chance(0.5) { n += 1 }\noutput x = max([dice(1, 6) for i in 1..n])",
      "var xs = [1]\nwhile chance(0.5) { xs = pool(len(xs) + 1, 6) }\noutput x = sum(xs)",
      "output x = sum(pool(randint(1, 10001), 6))");
  INFO(text);
  CHECK_THAT(refusal_of(text), ContainsSubstring("no bound") && ContainsSubstring("min(n, 50)"));
}

TEST_CASE("a list past a limit is refused") {
  CHECK_THAT(refusal_of("output x = len([i for i in 0..100000])"),
             ContainsSubstring("100000 elements"));
  CHECK_THAT(refusal_of("output x = deal(2000, [1 for i in 1..2000])[2000]"),
             ContainsSubstring("1000000 operations"));
}

}  // namespace
}  // namespace truehit::test
