// Which uniform draws take only 32 bits. Their grid would take billions of trials to show.
#include "engine/methods/sample/coarse_uniforms.h"

#include <algorithm>
#include <string>

#include "engine/methods/program/bind.h"
#include "engine/rule/compile.h"
#include "tests/support/catch.h"

namespace truehit::sample {
namespace {

auto coarse_draws(const std::string& text) {
  const Rule rule = compile_rule({"test.rule", text});
  return std::ranges::count(find_coarse_uniforms(bind_case(rule, {})), true);
}

TEST_CASE("uniform draws that only toss a coin with two likely sides are coarse") {
  CHECK(coarse_draws("output x = uniform(20, 140) > uniform(4, 28)") == 2);
  CHECK(coarse_draws("output x = uniform(0, 1) <= uniform(0, 1)") == 2);
  CHECK(coarse_draws("output x = uniform(0, 1000) <= uniform(10, 11)") == 2);
  CHECK(coarse_draws("output x = if 0.001 >= uniform(0, 1) then uniform(0, 1) else 2") == 1);
  CHECK(coarse_draws("output x = uniform(0, 1) < 0.999") == 1);
}

TEST_CASE("a uniform draw has all its bits wherever 32 could show") {
  const std::string text = GENERATE(
      "output x = uniform(0, 1)", "output x = uniform(0, 1) == uniform(0, 1)",
      "output x = uniform(0, 1) != 0.5", "output x = uniform(0, 1) < 1e-12",
      "output x = 1 - 1e-9 > uniform(0, 1)", "output x = uniform(0, 1e9) < uniform(0, 1)",
      "output x = uniform(0, 1) > uniform(0.9999, 2)", "output x = 1 / uniform(0, 1) > 1e11",
      "output x = log(uniform(0, 1)) < -25", "output x = abs(uniform(0, 1) - 0.5) < 1e-11",
      "output x = uniform(0, 1) < pow(10, -randint(1, 12))",
      "output x = uniform(0, randint(1, 2)) < 0.5", "output x = uniform(1e9, 1e9 + 1) < 1e9 + 0.5",
      "let u = uniform(0, 1)\noutput x = u > 0.5 and u < 0.5 + 1e-11",
      "let u = uniform(0, 1)\noutput x = u given u < 0.5",
      "let u = uniform(0, 1)\nlet v = uniform(0, 1)\noutput x = u <= v and v <= u",
      "let u = uniform(0, 1)\nvar n = 0\nwhile uniform(0, 1) > u limit 1000 { n += 1 }\noutput n = "
      "n",
      "let u = uniform(0, 1)\nvar n = 0\n"
      "while chance(0.9) limit 1000 { n += uniform(0, 1) > u }\noutput n = n");
  CAPTURE(text);
  CHECK(coarse_draws(text) == 0);
}

}  // namespace
}  // namespace truehit::sample
