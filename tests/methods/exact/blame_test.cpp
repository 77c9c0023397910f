// What the solver says when a table outgrows the budget.
#include <string>

#include "tests/methods/exact/solved.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

std::string reason_in_a_megabyte(const std::string& rule) {
  return solve_output(rule, {.megabytes = 1}).unsolved.spelled();
}

TEST_CASE("a reason counts the values that multiplied, the largest first") {
  CHECK_THAT(
      reason_in_a_megabyte("let power = randint(1, 300)\noutput x = power * randint(1, 700)"),
      ContainsSubstring("line 2 of test.rule has too many states of `randint(1, 700)` (700 "
                        "values) × `power` (300) for the memory budget"));
}

TEST_CASE("a draw that is too large by itself blames no table") {
  CHECK_THAT(
      reason_in_a_megabyte("output x = mod(randint(1, 40) * randint(1, 40), 7) + dice(100000, 6)"),
      ContainsSubstring("too many states for"));
}

TEST_CASE("a reason's remedy fits the value that grew") {
  const auto after_passes = [](const std::string& change) {
    return reason_in_a_megabyte(
        "var x = 100\nvar y = 0\nfor i in 1..40 {\nlet roll = randint(1, 60)\n" + change +
        "\ny = max(y, mod(x, 7))\n}\noutput z = x * y");
  };
  CHECK_THAT(after_passes("x += roll * roll"), ContainsSubstring("cap `x` with `min`"));
  CHECK_THAT(after_passes("x -= roll * roll"), ContainsSubstring("stop `x` at 0 with `max`"));
  CHECK_THAT(after_passes("x += sqrt(roll)"), ContainsSubstring("round `x`"));
}

TEST_CASE("the elements of a list are blamed under its name") {
  CHECK_THAT(reason_in_a_megabyte(R"(
    let xs = [randint(1, 7) for i in 1..12]
    output x = sum(sum(xs[i] * xs[j] > 9 + i for j in 1..12) for i in 1..12))"),
             ContainsSubstring("shorten `xs`, or read it only in ways that ignore its order"));
}

TEST_CASE("terms that have no name are blamed on their list") {
  CHECK_THAT(reason_in_a_megabyte(R"(
    fn pairs(xs) = sum(sum(xs[i] * xs[j] > 9 + i for j in 1..12) for i in 1..12)
    output x = pairs([randint(1, 7) for i in 1..12]))"),
             ContainsSubstring("shorten the list behind `randint(1, 7)`"));
}

}  // namespace
}  // namespace truehit::test
