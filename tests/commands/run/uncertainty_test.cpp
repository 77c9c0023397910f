#include <cmath>

#include "tests/support/catch.h"
#include "tests/support/run_scenario.h"

namespace truehit::test {
namespace {

Uncertainty uncertainty_of(std::string_view rule, std::string_view members = R"("trials": 0)") {
  const Results results = run_scenario(rule, members, {.uncertainty = true});
  return results.cases.at(0).uncertainty.value_or(Uncertainty{});
}

FigureRange open_swing(const std::string& expression) {
  return uncertainty_of("input k: real = 1 within 1..\noutput y = " + expression)
      .figures.at(0)
      .joint;
}

constexpr std::string_view kTwoConstants = R"(
input a: real = 2 within 1..3
input b: int = 10 within 8..15
input unread: real = 1 within 0..2
output y = b - a)";

}  // namespace

TEST_CASE("constants are moved alone and together") {
  const Uncertainty found = uncertainty_of(kTwoConstants);
  CHECK(found.constants.size() == 2);
  const UncertainFigure& figure = found.figures.at(0);
  CHECK(figure.value == 8);
  CHECK(figure.joint == FigureRange{5, 14});
  CHECK(figure.effects == std::vector<ConstantEffect>{{"b", {6, 13}}, {"a", {7, 9}}});
}

// The mean is (1 - p) / p, and more than 1e-9 of trials are cut off once (1 - p)^21 passes that.
TEST_CASE("values at which trials are cut off are left out and counted") {
  const Uncertainty found = uncertainty_of(
      "input p: real = 0.9 within 0.01..0.95\nvar n = 0\n"
      "while not chance(p) limit 20 { n += 1 }\noutput misses = n");
  const double miss = std::pow(1e-9, 1.0 / 21);
  CHECK(found.cut_off > 0);
  CHECK_THAT(found.figures.at(0).joint.high.value_or(0), WithinRel(miss / (1 - miss), 1e-6));
}

TEST_CASE("a peak is found between the ends, also where two constants must meet on it") {
  const FigureRange alone =
      uncertainty_of("input k: real = 0 within 0..1\noutput y = 1 - abs(k - 0.4321)")
          .figures.at(0)
          .joint;
  CHECK_THAT(alone.high.value_or(0), WithinAbs(1, 1e-7));
  const FigureRange together = uncertainty_of(R"(
input a: real = 0 within 0..1
input b: real = 0 within 0..1
output y = b - 0.5 * abs(a - 0.4321 * b))")
                                   .figures.at(0)
                                   .joint;
  CHECK_THAT(together.high.value_or(0), WithinAbs(1, 1e-7));
  const FigureRange hidden = uncertainty_of(R"(
input a: real = 0 within 0..1
input b: real = 0 within 0..1
output y = b > 0.9 and a in 0.3..0.4)")
                                 .figures.at(0)
                                 .joint;
  CHECK(hidden == FigureRange{0, 1});
}

TEST_CASE("a constant is moved if another one opens the branch that reads it") {
  const Uncertainty found = uncertainty_of(R"(
input a: int = 3 within 0..10
input b: int = 2 within 1..9
output y = if a > 5 then b else 0)");
  CHECK(found.constants.size() == 2);
  CHECK(found.figures.at(0).joint == FigureRange{0, 9});
}

TEST_CASE("points that are neither solved nor rolled are counted, and close no open end") {
  const Uncertainty found = uncertainty_of(R"(
input k: real = 1 within 1..
output y = if k < 100 then k else k * uniform(0, uniform(0, 1)))");
  CHECK(found.refused > 0);
  CHECK(found.figures.at(0).joint == FigureRange{1, std::nullopt});
}

TEST_CASE("a constant that the case sets is held") {
  const Uncertainty found = uncertainty_of(kTwoConstants, R"("trials": 0, "inputs": {"b": 20})");
  CHECK(found.constants.at(1).held);
  CHECK(found.figures.at(0).joint == FigureRange{17, 19});
}

TEST_CASE("an open end is followed past plateaus, until the result stops or cannot") {
  CHECK(open_swing("min(floor(k / 5000), 3)") == FigureRange{0, 3});
  CHECK(open_swing("floor(k / 5000)") == FigureRange{0, std::nullopt});
  CHECK(open_swing("-log(k)") == FigureRange{std::nullopt, 0});
  CHECK(std::abs(open_swing("1 / k").low.value_or(1)) < 1e-12);
  const UncertainFigure typed =
      uncertainty_of("input k: real 0..10 = 2 within 1..\noutput y = k").figures.at(0);
  CHECK(typed.joint == FigureRange{1, 10});
  CHECK_FALSE(typed.effects.at(0).settles);
}

TEST_CASE("constants that act only together are found") {
  const UncertainFigure figure =
      uncertainty_of(
          "input a: real = 0 within 0..1\ninput b: real = 0 within 0..\noutput y = a * b")
          .figures.at(0);
  CHECK(figure.effects.empty());
  CHECK(figure.joint == FigureRange{0, std::nullopt});
}

TEST_CASE("refused points are counted, and a simulated range is marked") {
  const Uncertainty found = uncertainty_of(R"(
input k: int = 1 within 0..2
require k < 2, "too much"
output hit = normal(0, 1) * normal(0, 1) < k)",
                                           R"("trials": 100000)");
  CHECK(found.refused == 1);
  CHECK(found.figures.at(0).basis == Basis::kSimulation);
  CHECK(std::abs(found.figures.at(0).joint.low.value_or(0) - 0.5) < 0.01);
}

}  // namespace truehit::test
