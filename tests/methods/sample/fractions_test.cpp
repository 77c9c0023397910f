// Which floors become integer divisions. replay_test.cpp checks that their values stay the same.
#include "engine/methods/sample/optimize.h"

#include <algorithm>
#include <string>

#include "engine/methods/program/bind.h"
#include "engine/rule/compile.h"
#include "tests/support/catch.h"

namespace truehit::sample {
namespace {

bool has_fractional_constant(const std::string& sum) {
  const Rule rule = compile_rule(
      {"test.rule",
       "let x = randint(0, 300)\nlet y = randint(0, 159)\noutput z = floor(" + sum + ")"});
  return std::ranges::any_of(clear_fractions(bind_case(rule, {})).code, [](const Instruction& x) {
    return x.code == Code::kConstant && !x.range.whole;
  });
}

TEST_CASE("a floor that no rounding can move is worked out in whole numbers") {
  CHECK_FALSE(has_fractional_constant("x - (112 + 0.6 * y) + 1e-9"));
  CHECK_FALSE(has_fractional_constant("0.06 * x + 0.08 * y + 1e-9"));
  CHECK_FALSE(has_fractional_constant("-x / 3 + 0.5"));
}

TEST_CASE("a floor keeps its doubles if rounding could move it, or 16 bits are too few") {
  CHECK(has_fractional_constant("0.7 * x"));
  CHECK(has_fractional_constant("0.7 * x + 1e-15"));
  CHECK(has_fractional_constant("0.6 * x * y + 1e-9"));
  CHECK(has_fractional_constant("1.001 * x + 1e-9"));
}

}  // namespace
}  // namespace truehit::sample
