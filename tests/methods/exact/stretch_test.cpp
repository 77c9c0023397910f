// Stretches and projections, on tables of many blocks, against an enumeration of every trial.
#include <algorithm>
#include <array>
#include <cmath>

#include "tests/methods/exact/brute_force.h"
#include "tests/methods/exact/solved.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

constexpr std::array kLargeTableRules{
    // Stretches after a draw, over several blocks of rows: results that are packed, that are
    // fractions, that are too wide to pack, and that could fail but for their guard.
    R"(let a = randint(-9, 9)
       let b = randint(a, a + 20)
       let c = if b != 0 then floor(a / b) else mod(a, 4)
       output packed = max(c * b - a, -5) + (a <= b - 3 or not c >= 1) given a != b
       output fraction = min(a / 4, b) * randint(0, 2) - a
       output wide = 1e14 * (a + b) * randint(-1, 1) + b)",
    // Draws that read little of a large factor, whose other columns can and cannot be packed.
    R"(let n = randint(0, 1099)
       var a = mod(n, 3)
       let b = floor(n / 3)
       let hit = chance(0.25 * a)
       if hit { a += randint(1, a) }
       output x = a * b + hit
       output y = b given hit)",
    R"(let n = randint(0, 1099)
       var a = mod(n, 3)
       let b = n / 8
       let hit = chance(0.25 * a)
       if hit { a += randint(1, a) }
       output x = a * b + hit)",
};

TEST_CASE("large tables equal brute force") {
  for (const char* text : kLargeTableRules) {
    INFO(text);
    const Enumeration expected = enumerate(compile_rule({"test.rule", text}), {});
    const ExactSolution solution = solve_text(text);
    for (std::size_t i = 0; i < solution.outputs.size(); ++i) {
      const ExactOutput& output = solution.outputs[i];
      REQUIRE(output.table.size() == expected.chances[i].size());
      double worst = 0;
      for (const auto& [value, chance] : expected.chances[i]) {
        const double found = output.given * output.probability(value);
        worst = std::max(worst, std::abs(found / static_cast<double>(chance) - 1));
      }
      CHECK(worst < 1e-12);
    }
  }
}

TEST_CASE("the outcomes of a draw are merged before they are all listed") {
  // The 500,500 pairs would take 32 MB more. The distributions of b take 16 MB.
  const ExactOutput output = solve_output(
      "let a = randint(1, 1000)\nlet b = randint(1, a)\noutput x = mod(b, 2) + (a > 0.5 * b)",
      {.megabytes = 24});
  double odd = 0;
  for (int a = 1; a <= 1000; ++a) odd += std::ceil(a / 2.0) / a / 1000;
  CHECK_THAT(output.mean.value(), WithinRel(1 + odd, 1e-11));
}

}  // namespace
}  // namespace truehit::test
