// The order of steps. Each rule makes all its draws before it reads them, and has far too many
// states for its budget if it is run as written.
#include <fmt/format.h>

#include <cmath>
#include <string>

#include "tests/methods/exact/solved.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

constexpr ExactBudget kTightBudget{.seconds = 0.05, .megabytes = 16};

// `line` for each number from 1 to `count`, with {0} as the number and {1} as the one before.
std::string for_each_number(int count, const std::string& line) {
  std::string text;
  for (int i = 1; i <= count; ++i) text += fmt::format(fmt::runtime(line + "\n"), i, i - 1);
  return text;
}

// Defines NAME1 to NAME`faces`, which say how many of `dice` dice show each face.
std::string face_counts(const std::string& name, int dice, int faces) {
  return fmt::format("let {}_left0 = {}\n", name, dice) +
         for_each_number(faces,
                         fmt::format("let {0}{{0}} = binom({0}_left{{1}}, 1 / ({1} - {{1}}))\n"
                                     "let {0}_left{{0}} = {0}_left{{1}} - {0}{{0}}",
                                     name, faces));
}

const std::string kBinom = "fn binom(n, p) = sum(chance(p) for i in 1..n)\n";

TEST_CASE("several folds of one pool run side by side") {
  const std::string rule = kBinom + face_counts("n", 7, 20) + "var total = 0\nvar shown = 0\n" +
                           for_each_number(20, "total += {0} * n{0}") +
                           for_each_number(20, "shown += n{0} > 0") + "output x = total + shown";
  CHECK_THAT(exact_mean(rule, kTightBudget),
             WithinRel(7 * 10.5 + 20 * (1 - std::pow(0.95, 7)), 1e-12));
}

TEST_CASE("draws that share a random argument are folded as they are made") {
  const std::string rule = "let sides = randint(2, 3)\n" +
                           for_each_number(30, "let x{0} = randint(1, sides)") +
                           "var total = 0\nvar top = 0\n" + for_each_number(30, "total += x{0}") +
                           for_each_number(30, "top = max(top, x{0})") + "output x = total + top";
  const double top_of_d2 = 2 - std::pow(0.5, 30);
  const double top_of_d3 = 3 - std::pow(2.0 / 3, 30) - std::pow(1.0 / 3, 30);
  CHECK_THAT(exact_mean(rule, kTightBudget),
             WithinRel((45 + top_of_d2 + 60 + top_of_d3) / 2, 1e-12));
}

TEST_CASE("two pools that are compared face by face are interleaved") {
  const std::string rule = kBinom + face_counts("a", 6, 24) + face_counts("b", 5, 24) +
                           "var pairs = 0\n" + for_each_number(24, "pairs += a{0} * b{0}") +
                           "output pairs = pairs";
  CHECK_THAT(exact_mean(rule, kTightBudget), WithinRel(6.0 * 5 / 24, 1e-12));
}

TEST_CASE("what every face waits for comes first, wherever it is written") {
  const std::string beaten = "var beaten = 0\n" +
                             for_each_number(20, "beaten += if {0} > bar then n{0} else 0") +
                             "output beaten = beaten";
  const std::string pool = kBinom + face_counts("n", 10, 20);
  // A die beats a bar of b with chance (20 - b) / 20.
  CHECK_THAT(exact_mean(pool + "let bar = dice(1, 20)\n" + beaten, kTightBudget),
             WithinRel(10 * (20 - 10.5) / 20, 1e-12));
  const std::string loop = "var bar = 0\nwhile bar < 3 and chance(0.5) limit 3 { bar += 1 }\n";
  CHECK_THAT(exact_mean(pool + loop + beaten, kTightBudget),
             WithinRel(10 * (20 - 0.875) / 20, 1e-12));
}

TEST_CASE("a reroll comes straight after the die that it reads") {
  const std::string rule =
      "let sides = 2 * randint(2, 3)\n" + for_each_number(25, "let x{0} = randint(1, sides)") +
      for_each_number(25, "let y{0} = if x{0} == 1 then randint(1, sides) else x{0}") +
      "var gain = 0\n" + for_each_number(25, "gain += y{0} - x{0}") + "output gain = gain";
  CHECK_THAT(exact_mean(rule, kTightBudget), WithinRel(25 * (1.5 / 4 + 2.5 / 6) / 2, 1e-12));
}

TEST_CASE("a fold that draws for each face does not wait for them all") {
  const std::string rule = kBinom + face_counts("n", 10, 15) + "var total = 0\n" +
                           for_each_number(15, "total += n{0} * randint(1, 2)") +
                           "output x = total * total + n1 * n15";
  // Each term has a variance of n^2 / 4, and the mean of n^2 is 10 / 15 + 90 / 225.
  const double variance = 15 * (10.0 / 15 + 90.0 / 225) / 4;
  CHECK_THAT(exact_mean(rule, kTightBudget), WithinRel(15 * 15 + variance + 90.0 / 225, 1e-12));
}

TEST_CASE("steps are ordered inside a loop's body and inside a subproblem") {
  const std::string pool =
      face_counts("n", 8, 20) + "var shown = 0\n" + for_each_number(20, "shown += n{0} > 0");
  const double shown = 20 * (1 - std::pow(0.95, 8));
  CHECK_THAT(exact_mean(kBinom + "var total = 0\nvar last = 0\nfor i in 1..randint(1, 2) {\n" +
                            pool + "total += shown\nlast = n1\n}\noutput x = total + last",
                        kTightBudget),
             WithinRel(1.5 * shown + 8.0 / 20, 1e-12));
  CHECK_THAT(exact_mean(kBinom + "let k = randint(1, 3)\n" + pool + "output x = k * shown + k",
                        kTightBudget),
             WithinRel(2 * shown + 2, 1e-12));
}

TEST_CASE("a fault that only follows from an earlier one is not the one reported") {
  // Every trial that could reach the division by 0 has failed on line 3.
  CHECK_THROWS_WITH(solve_text("let a = randint(0, 2)\nlet b = randint(1, 2)\n"
                               "let unused = b / a\noutput x = 1 / (a * a)"),
                    ContainsSubstring("test.rule:3:"));
}

TEST_CASE("independent chains are not joined before they must be") {
  // Joined at their first steps, the two walks would have some 400 x 400 x 4 states.
  const std::string rule = "let a0 = randint(0, 1)\nlet b0 = randint(0, 1)\n" +
                           for_each_number(40, "let a{0} = a{1} + randint(0, 10)") +
                           for_each_number(40, "let b{0} = b{1} + randint(0, 10)") +
                           "output x = a0 * b0 + (a40 > 1) + (b40 > 1)";
  CHECK_THAT(exact_mean(rule, {.seconds = 0.01}), WithinRel(2.25, 1e-12));
}

}  // namespace
}  // namespace truehit::test
