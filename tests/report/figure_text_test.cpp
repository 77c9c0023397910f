#include "engine/report/figure_text.h"

#include <cmath>

#include "tests/support/catch.h"

namespace truehit {

TEST_CASE("two dice make a triangle") {
  std::vector<Outcome> sums;
  for (int sum = 2; sum <= 12; ++sum) sums.push_back({1.0 * sum, (6 - std::abs(sum - 7)) / 36.0});
  // Eighths of the tallest: 8 * k / 6, rounded.
  CHECK(sparkline(sums) == "2 ▁▃▄▅▇█▇▅▄▃▁ 12");
}

TEST_CASE("an even spread over a lattice has no false teeth, and a gap stays a gap") {
  std::vector<Outcome> tens(30);
  for (int i = 0; i < 30; ++i) tens[i] = {10.0 * i, 1};
  CHECK(sparkline(tens) == "0 ███████████████ 290");
  CHECK(sparkline(std::vector<Outcome>{{0, 2}, {1, 2}, {4, 1}}) == "0 ██  ▄ 4");
}

TEST_CASE("a far tail does not squeeze the picture") {
  std::vector<Outcome> tries;
  for (int k = 1; k <= 200; ++k) tries.push_back({1.0 * k, std::ldexp(1, -k)});
  // More than 10 tries have the chance 2^-10, and more than 11 under 0.05%.
  CHECK(sparkline(tries) == "1 █▄▂▁▁▁▁▁▁▁▁ ≥11");
}

TEST_CASE("values too far apart to subtract give no picture") {
  CHECK(sparkline(std::vector<Outcome>{{-1.7e308, 1}, {1.7e308, 1}}).empty());
}

}  // namespace truehit
