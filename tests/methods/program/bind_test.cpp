#include "engine/methods/program/bind.h"

#include <algorithm>
#include <limits>
#include <string>

#include "engine/rule/compile.h"
#include "engine/text/error.h"
#include "tests/support/catch.h"

namespace truehit {
namespace {

constexpr double kOpen = std::numeric_limits<double>::infinity();

struct Bound {
  explicit Bound(const std::string& text)
      : rule(compile_rule({"test.rule", text})),
        program(bind_case(rule, Inputs(rule.inputs.size()))) {}

  const Range& output_range() const { return program[program.outputs[0].value].range; }

  std::ptrdiff_t count(Code code) const {
    return std::ranges::count(program.code, code, &Instruction::code);
  }

  bool may_fail() const { return std::ranges::any_of(program.code, &Instruction::may_fail); }

  Rule rule;
  Program program;
};

TEST_CASE("what the inputs decide leaves no instruction") {
  const Bound bound(R"(
    input n: int = 4
    input unread: int = 1
    fn square(x) = x * x
    var total = sum(square(i) for i in 1..n)
    while total < 100 limit 10 { total += total }
    let unused = randint(1, 6)
    output x = if n > 3 then total else randint(1, unread))");
  CHECK(bound.count(Code::kConstant) == std::ssize(bound.program.code));
  CHECK(bound.program.constant(bound.program.outputs[0].value) == 120);
  CHECK(bound.program.inputs_read == std::vector<std::uint32_t>{0});
}

TEST_CASE("equal expressions are computed once, and equal draws twice") {
  const Bound bound("let d = randint(1, 6)\noutput x = d * 7 + d * 7 + randint(1, 6)");
  CHECK(bound.count(Code::kOperation) == 3);
  CHECK(bound.count(Code::kDraw) == 2);
}

TEST_CASE("ranges hold every value, and little more") {
  const auto [text, range] = GENERATE(table<const char*, Range>({
      {"output x = randint(-3, 5) * dice(2, 6)", {{-36, 60}, true}},
      {"output x = floor(uniform(0, 10) / 4)", {{0, 2}, true}},
      {"output x = mod(randint(-99, 99), -5)", {{-4, 0}, true}},
      {"output x = abs(randint(-7, 2)) / 2", {{0, 3.5}, false}},
      {"output x = sum(2 for i in 1..randint(0, 9))", {{0, 18}, true}},
      {"var n = 0\nwhile chance(0.5) limit 40 { n += 1 }\noutput x = n", {{0, 40}, true}},
      {"var n = 9\nwhile chance(0.5) limit 999 { n = max(0, n - 2) }\noutput x = n",
       {{0, 9}, true}},
      {"var n = 1\nwhile chance(0.5) limit 999 { n = n * 2 }\noutput x = n", {{1, kOpen}, true}},
  }));
  CAPTURE(text);
  const Range found = Bound(text).output_range();
  CHECK(found.low == range.low);
  CHECK(found.high == range.high);
  CHECK(found.whole == range.whole);
}

TEST_CASE("only what can fail is checked, even if nothing reads it") {
  CHECK_FALSE(Bound("output x = sqrt(randint(0, 9)) / dice(1, 6)").may_fail());
  CHECK(Bound("let unused = 1 / randint(0, 9)\noutput x = 1").may_fail());
  CHECK(Bound("output x = randint(1, randint(0, 9))").may_fail());
  CHECK(Bound("output x = randint(0, randint(1, 9) / 2)").may_fail());
}

TEST_CASE("an input is required only where the case can reach it") {
  const std::string declared = "input rare: real\n";
  CHECK_NOTHROW(Bound(declared + "output x = if randint(1, 6) > 6 then rare else 0"));
  CHECK_NOTHROW(Bound(declared + R"(
    let roll = if chance(0.5) then 1 else 3
    output x = match roll {
      1, 3 => 7
      else => rare
    })"));
  CHECK_NOTHROW(Bound(declared + R"(
    var n = 0
    while chance(0.5) limit 10 { n += 1 }
    output x = if n > 99 then rare else 0)"));
  CHECK_THROWS_WITH(Bound(declared + "output x = if chance(1e-12) then rare else 0"),
                    ContainsSubstring("needs the input `rare`"));
}

TEST_CASE("a case that can reach a broken requirement or default is refused") {
  CHECK_THROWS_WITH(Bound("if chance(0.5) { require 1 > 2, \"no\" }\noutput x = 1"),
                    ContainsSubstring("test.rule:1:18: no"));
  CHECK_THROWS_AS(Bound("input a: int = 7\ninput b: int 0..5 = a\noutput x = b"), InputError);
}

TEST_CASE("a rule that unrolls past the limit is refused by name") {
  std::string doubling = std::string("fn f0() = ") + GENERATE("1", "randint(1, 6)") + "\n";
  for (int i = 1; i <= 60; ++i) {
    const std::string call = "f" + std::to_string(i - 1) + "()";
    doubling.append("fn f" + std::to_string(i) + "() = ").append(call).append(" + " + call + "\n");
  }
  CHECK_THROWS_WITH(Bound(doubling + "output x = f60()"), ContainsSubstring("operations"));
}

}  // namespace
}  // namespace truehit
