// Continuous draws, against derived areas and integrals.
#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "engine/text/error.h"
#include "tests/methods/exact/check_moments.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

double normal_above(double z) {
  return std::erfc(z / std::numbers::sqrt2) / 2;
}

TEST_CASE("sums of uniform draws are compared in closed form") {
  // The miss is a triangle with legs of 8 in a rectangle of 120 by 24.
  check_mean("output hit = uniform(20, 140) > uniform(4, 28)", 89.0 / 90);
  check_mean("output hit = 80 * uniform(0.25, 1.75) > uniform(1, 7) / 0.25", 89.0 / 90);
  check_mean("output x = uniform(0, 1) < 1e-30", 1e-30);
  // A corner of the cube of n draws has the volume t^n / n!.
  check_mean("output x = sum(uniform(0, 1) for i in 1..20) > 19.5", 0x1p-20 / std::tgamma(21));
  check_mean("output x = sum(uniform(0, 1) for i in 1..60) < 30", 0.5);
  check_mean("output x = sum(uniform(0, 1) for i in 1..100) > 0.5", 1);
  check_mean("output x = uniform(0, 1) + uniform(0, 1e-9) - uniform(0, 1e-9) < 0.25", 0.25);
}

TEST_CASE("ranges that only touch give a certainty") {
  CHECK(exact_mean("output x = uniform(7, 49) > uniform(1, 7)") == 1);
  CHECK(exact_mean("output x = uniform(1, 7) >= uniform(7, 49)") == 0);
  CHECK(exact_mean("output x = uniform(0, 1) == uniform(0, 1)") == 0);
  CHECK(exact_mean("output x = uniform(2, 2) >= 2") == 1);
  CHECK(exact_mean("let u = uniform(0, 1)\noutput x = u - u == 0") == 1);
  CHECK(exact_mean("let u = uniform(0, 3)\noutput x = u < 0.1 and u > 0.1") == 0);
}

TEST_CASE("a continuous output has a mean and a variance, but no table") {
  const ExactOutput output =
      solve_output("output x = 3 * uniform(0, 2) - uniform(1, 5) + dice(1, 2)");
  CHECK_THAT(output.mean.value(), WithinRel(1.5, 1e-12));
  CHECK_THAT(output.variance.value(), WithinRel(36.0 / 12 + 16.0 / 12 + 0.25, 1e-12));
  CHECK(output.table.empty());
}

TEST_CASE("rounding a continuous value gives a table") {
  const ExactOutput floored = solve_output("output x = floor(uniform(0, 1) + uniform(0, 2))");
  CHECK(floored.table == std::vector<Outcome>{{0, 0.25}, {1, 0.5}, {2, 0.25}});
  CHECK(solve_output("output x = trunc(uniform(-2, 2))").table ==
        std::vector<Outcome>{{-1, 0.25}, {0, 0.5}, {1, 0.25}});
  CHECK(solve_output("output x = round(-uniform(0, 2))").table ==
        std::vector<Outcome>{{-2, 0.25}, {-1, 0.5}, {0, 0.25}});
  check_mean("output x = ceil(uniform(0, 2.5))", 0.4 + 0.8 + 0.6);
}

TEST_CASE("a draw that is tested stays tied to the test") {
  check_mean("let u = uniform(0, 1)\noutput x = if u < 0.2 then 1 else if u < 0.5 then 2 else u",
             0.2 + 0.6 + 0.5 * 0.75);
  check_mean("let u = uniform(0, 2.5)\noutput x = u - floor(u)", 0.8 * 0.5 + 0.2 * 0.25);
  // The density of the sum is s on 0..1, so its mean there is 2/3 and its mean square 1/2.
  const ExactOutput low =
      solve_output("let s = uniform(0, 1) + uniform(0, 1)\noutput x = s given s < 1");
  CHECK_THAT(low.given, WithinRel(0.5, 1e-12));
  CHECK_THAT(low.mean.value(), WithinRel(2.0 / 3, 1e-12));
  CHECK_THAT(low.variance.value(), WithinRel(1.0 / 18, 1e-12));
}

TEST_CASE("min, max, clamp and abs cut a continuous value") {
  check_mean("output x = clamp(uniform(0, 4), 1, 2)", 0.25 + 0.25 * 1.5 + 0.5 * 2);
  check_mean("output x = abs(uniform(0, 1) - uniform(0, 1))", 1.0 / 3);
  check_mean("output x = max(0, uniform(0, 1) - uniform(0, 1))", 1.0 / 6);
  check_mean("output x = max(0, uniform(-1, 1)) > uniform(0, 1)", 0.25);
  check_mean("output x = min(uniform(0, 4), 1) == 1", 0.75);
  check_mean("let u = uniform(0, 4) + 1\noutput x = min(u, 2) == u", 0.25);
}

TEST_CASE("continuous draws mix with discrete ones, branches and loops") {
  check_mean("output x = uniform(0, 4) < randint(1, 6)", (0.25 + 0.5 + 0.75 + 3) / 6);
  check_mean("output x = uniform(0, randint(1, 2)) < 1", 0.75);
  check_mean("output x = (if chance(0.25) then uniform(0, 2) else 3) > 1.5", 0.25 * 0.25 + 0.75);
  check_mean("output x = chance(uniform(0.5, 1.5))", 0.5 * 0.75 + 0.5);
  check_mean("output x = sum(uniform(0, 1) for i in 1..randint(1, 3)) < 1",
             (1 + 0.5 + 1.0 / 6) / 3);
  check_mean("var n = 0\nwhile uniform(0, 4) < 3 limit 9999 { n += 1 }\noutput n = n", 3);
}

TEST_CASE("normal draws are added, compared and rounded") {
  check_mean("output x = normal(10, 3) > normal(0, 4)", normal_above(-2));
  check_mean("output x = normal(normal(0, 3), 4) > 100", normal_above(20));
  check_mean("output x = round(normal(0, 2)) == 1", normal_above(0.25) - normal_above(0.75));
  check_mean("output x = max(0, normal(0, 2))", std::sqrt(2 / std::numbers::pi));
  CHECK_THAT(solve_output("output x = normal(5, 2) * 3").variance.value(), WithinRel(36, 1e-12));
  CHECK(exact_mean("output x = normal(0, 1) < 20") < 1);
}

TEST_CASE("no tail of a normal draw is impossible, however far out") {
  for (const std::string event :
       {"z > 40", "z < -1e6", "z + normal(0, 1) > 400", "abs(z) > 50", "dice(2, 6) + z > 100",
        "(if chance(0.5) then z else normal(3, 1)) < -100", "max(z, 0) > 45", "total > 1e4"}) {
    CAPTURE(event);
    const std::string start =
        "let z = normal(0, 1)\nvar total = 0\nfor i in 1..50 { total += normal(0, 1) }\n";
    CHECK(exact_mean(fmt::format("{}output x = {}", start, event)) > 0);
    CHECK(exact_mean(fmt::format("{}output x = {}", start, event)) < 1e-290);
    CHECK(exact_mean(fmt::format("{}output x = not ({})", start, event)) < 1);
  }
  for (const std::string event :
       {"abs(z) < -1", "clamp(z, 0, 1) > 2", "z * z * 0 > 1", "exp(z) < -1", "normal(3, 0) > 4"}) {
    CAPTURE(event);
    CHECK(exact_mean("let z = normal(0, 1)\noutput x = " + event) == 0);
  }
  check_mean("output x = min(normal(100, 1), 5) + uniform(0, 1)", 5.5);
}

TEST_CASE("other continuous forms get a reason that names the line and the fault") {
  const auto [form, fault] = GENERATE(table<std::string, std::string>({
      {"u * u", "share a draw"},
      {"(u + v) * (u - v)", "share a draw"},
      {"u / (u + v)", "share a draw"},
      {"u * v * u", "share a draw"},
      {"u * v + u", "that has it too"},
      {"max(u, v) + u", "that has it too"},
      {"max(u, v) - min(u, v)", "that has it too"},
      {"max(u, v) == u", "that has it too"},
      {"if u * v > 2 then u else 0", "also needed"},
      {"u > v and u > 1.5", "also needed"},
      {"1 / (u - v)", "near 0"},
      {"u / normal(9, 1)", "divides by a normal"},
      {"u * v > uniform(1, 4)", "further continuous value"},
      {"floor(u * v * uniform(1, 2))", "further continuous value"},
      {"u * normal(0, 1) > 1", "normal draw inside a product"},
      {"u + normal(0, 1) > 1", "uniform and normal"},
      {"max(u, normal(0, 1))", "of a normal draw"},
      {"sqrt(u)", "nonlinear"},
      {"uniform(0, u)", "continuous argument"},
  }));
  CAPTURE(form);
  const ExactSolution solution = solve_text(
      "let u = uniform(1, 2)\nlet v = uniform(1, 2)\noutput x = " + form + "\noutput v = v");
  CHECK_THAT(solution.outputs[0].unsolved.spelled(),
             ContainsSubstring("line 3 of test.rule") && ContainsSubstring(fault));
  CHECK_THAT(solution.outputs[1].mean.value(), WithinRel(1.5, 1e-12));
}

TEST_CASE("what hangs on the rounding of a continuous value is not solved") {
  const std::string form =
      GENERATE("u + 0.1 - u", "u * 3 - u - u - u", "u + 0.1 + 0.2 > u + 0.3", "u + 1 + 1 == u + 2",
               "1e15 + u > 1e15 + 1.5", "uniform(0, 5e-324) == 0", "u * 5e-324 > 5e-324",
               "uniform(0, 1e300) * 1e-200 * 1e-200 > 0");
  CHECK_THAT(solve_output("let u = uniform(1, 2)\noutput x = " + form).unsolved.spelled(),
             ContainsSubstring("rounding error"));
}

TEST_CASE("a vast value with a chance too small for a double gives no false mean") {
  const std::string form = GENERATE("max(normal(0, 1), -1e308)", "1 + 1e308 * (normal(0, 1) > 39)",
                                    "1 + 1e300 * (chance(1e-200) and chance(1e-200))");
  CHECK_THAT(solve_output("output x = " + form).unsolved.spelled(),
             ContainsSubstring("too unlikely"));
  CHECK_THAT(exact_mean("output x = 1e300 * chance(1e-250)"), WithinRel(1e50, 1e-12));
  CHECK(exact_mean("output x = 1 + 1e250 * (normal(0, 1) > 39)") == 1);
}

TEST_CASE("a fault with a continuous value is an error") {
  CHECK_THROWS_AS(solve_text("output x = uniform(1, 2) / randint(0, 1)"), TrialError);
  CHECK_THROWS_AS(solve_text("output x = uniform(1, randint(0, 2))"), TrialError);
}

}  // namespace
}  // namespace truehit::test
