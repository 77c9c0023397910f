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

TEST_CASE("a sample's picture ends at or above its highest value") {
  const auto text = [](double top) {
    // A long tail below, and 90% of the values within 1 of the top.
    std::vector<double> values(20'000);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto place = static_cast<double>(i + 1);
      values[i] = top - (i < 18'000 ? place / 18'000 : place - 18'000);
    }
    DistributionResult distribution{.sampled = DistributionSummary{1, values.back(), values[0]}};
    distribution.histogram.add(values);
    return distribution_text(distribution);
  };
  CHECK_THAT(text(0), ContainsSubstring("█ 0   sd"));
  CHECK_THAT(text(7), ContainsSubstring("█ 7   sd"));
}

TEST_CASE("the solver's least chance, or a sum of many, reads as a bound") {
  CHECK(figure_text({.exact = 1e-300}, OutputKind::kRate, 0).exact == "<1e-278%");
  CHECK(quantity_text(2e-294, OutputKind::kRate) == "<1e-278%");
  CHECK(quantity_text(3e-270, OutputKind::kRate) == "3e-268%");
}

TEST_CASE("values too far apart to subtract give no picture") {
  CHECK(sparkline(std::vector<Outcome>{{-1.7e308, 1}, {1.7e308, 1}}).empty());
}

}  // namespace truehit
