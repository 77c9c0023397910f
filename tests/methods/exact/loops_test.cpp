// Long loops, and the tails that the solver leaves out of them.
#include <cmath>

#include "tests/methods/exact/solved.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

// The number of heads before the first tail is n with chance 2^-(n + 1).
const char* const kHeads = "var n = 0\nwhile chance(0.5) limit 1000000 { n += 1 }\n";
constexpr ExactBudget kBrief{.seconds = 0.02};

TEST_CASE("a geometric loop does not run to a distant limit") {
  const ExactSolution solution = solve_text(std::string(kHeads) + "output n = n", kBrief);
  CHECK_THAT(solution.outputs[0].mean.value(), WithinRel(1, 1e-12));
  CHECK_THAT(solution.outputs[0].variance.value(), WithinRel(2, 1e-12));
}

TEST_CASE("the chance of a cut-off is given only where it was worked out") {
  const auto cut_off = [](const std::string& p, const std::string& limit) {
    return solve_text("var n = 0\nwhile chance(" + p + ") limit " + limit +
                      " { n += 1 }\noutput n = n")
        .cut_off;
  };
  CHECK_THAT(cut_off("0.5", "200").value(), WithinRel(0x1p-201, 1e-12));
  CHECK_FALSE(cut_off("0.5", "1000000"));  // in the tail that is left out
  CHECK_FALSE(cut_off("1e-9", "50"));      // too small for a double
}

TEST_CASE("an output that lives in a loop's tail is still right") {
  const std::string heads = kHeads;
  CHECK_THAT(exact_mean(heads + "output long = n >= 75", kBrief), WithinRel(0x1p-75, 1e-12));
  CHECK_THAT(exact_mean(heads + "output long = n >= 700", kBrief), WithinRel(0x1p-700, 1e-12));
  CHECK_THAT(exact_mean(heads + "output n = n given n >= 200", kBrief), WithinRel(201, 1e-12));
  CHECK_THAT(exact_mean(heads + "output prize = if n >= 200 then 1e70 else 1", kBrief),
             WithinRel(1 + 1e70 * 0x1p-200, 1e-12));
  CHECK(exact_mean(heads + "output short = n < 700", kBrief) < 1);
  CHECK_FALSE(solve_output(heads + "output long = n >= 900000", kBrief).solved());
}

TEST_CASE("a prize that doubles with each pass keeps its tail") {
  // Each of the first 300 lengths adds 1/2 to the mean, and the longer ones add 1 together.
  const std::string rule = R"(
    var prize = 1
    var n = 0
    while chance(0.5) limit 1000000 {
      n += 1
      if n <= 300 { prize = prize * 2 }
    }
    output prize = prize)";
  CHECK_THAT(exact_mean(rule), WithinRel(151, 1e-12));
}

TEST_CASE("a prize that starts to grow late keeps its tail") {
  // Lengths from 101 to 299 add 2^(n - 201) each to the mean, and the longer ones 2^100 together.
  const std::string rule = R"(
    var prize = 1
    var n = 0
    while chance(0.5) limit 1000000 {
      n += 1
      if n in 101..300 { prize = prize * 4 }
    }
    output prize = prize)";
  CHECK_THAT(exact_mean(rule), WithinRel(0x1p99 + 0x1p100, 1e-12));
}

TEST_CASE("a loop within a loop may both have distant limits") {
  const std::string rule = R"(
    fn exploding() {
      var roll = randint(1, 6)
      var total = roll
      while roll == 6 limit 1000000 {
        roll = randint(1, 6)
        total += roll
      }
      return total
    }
    var total = 0
    while chance(0.25) limit 1000000 { total += exploding() }
    output total = total)";
  // Wald's identity: a third of a roll on average, each worth 3.5 * 6 / 5.
  CHECK_THAT(exact_mean(rule), WithinRel(1.4, 1e-12));
}

TEST_CASE("a fight that must end is certain to, and one that can drag on is not") {
  const auto fight = [](const std::string& blow) {
    return solve_text(R"(
      var hp = 2000
      var uses = 0
      while hp > 0 and uses < 5000 limit 100000 {
        uses += 1
        hp -= )" + blow +
                      "\n}\noutput killed = hp <= 0");
  };
  const ExactSolution sure = fight("randint(10, 29)");
  CHECK(sure.outputs[0].mean == 1);
  CHECK(sure.cut_off == 0);
  const ExactSolution likely = fight("chance(0.9) * randint(10, 29)");
  CHECK(likely.outputs[0].mean < 1);
  CHECK(likely.outputs[0].mean > 1 - 1e-15);
  CHECK(likely.cut_off == 0);
}

TEST_CASE("a loop that nothing ends is cut off for certain") {
  const ExactSolution solution = solve_text(R"(
    var x = 0
    while x < 5 limit 10000 { x = randint(0, 3) }
    output x = x)");
  CHECK(solution.cut_off == 1);
  CHECK_THAT(solution.outputs[0].mean.value(), WithinRel(1.5, 1e-12));
}

}  // namespace
}  // namespace truehit::test
