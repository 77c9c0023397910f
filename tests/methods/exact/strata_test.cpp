#include <cmath>
#include <numbers>
#include <string>

#include "tests/methods/exact/solved.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

void check_strata(const std::string& value, double mean, double variance) {
  CAPTURE(value);
  const ExactOutput output = solve_output("output x = " + value);
  double chance = 0;
  double first = 0;
  double second = 0;
  for (const Stratum& part : output.strata) {
    CHECK(part.range.contains(part.mean));
    chance += part.chance;
    first += part.chance * part.mean;
    second += part.chance * (std::pow(part.mean - mean, 2) + std::pow(part.deviation, 2));
  }
  CHECK(output.strata.size() < 300);
  CHECK_THAT(chance, WithinRel(1, 1e-11));
  CHECK_THAT(first, WithinAbs(mean, 1e-9 * std::sqrt(variance)));
  CHECK_THAT(second, WithinRel(variance, 1e-8));
  CHECK_THAT(output.variance.value(), WithinRel(variance, 1e-8));
}

TEST_CASE("the strata of a continuous output add up to its mean and variance") {
  check_strata("normal(5, 2)", 5, 4);
  check_strata("uniform(0, 1) + uniform(0, 2) - uniform(1, 4)", -1, 14.0 / 12);
  check_strata("abs(normal(0, 1))", std::sqrt(2 / std::numbers::pi), 1 - 2 / std::numbers::pi);
  check_strata("normal(10, 2) + (if chance(1e-6) then 1e6 else 0)", 11, 4 + 1e6 - 1);
  // 10,000 parts, which are pooled.
  check_strata("normal(randint(1, 10000), 3)", 5000.5, 9 + (1e8 - 1) / 12);

  check_strata("normal(0, 1) * normal(0, 1)", 0, 1);
  check_strata("normal(1, 1) * normal(2, 1) * uniform(0, 6) + normal(0, 2)", 6,
               2 * 5 * 12 - 36 + 4);
  check_strata("abs(normal(0, 1)) * uniform(-1, 1) + uniform(0, 6)", 3, 1.0 / 3 + 3);
  check_strata("max(uniform(0, 1), uniform(0, 1)) * randint(0, 1)", 1.0 / 3, 1.0 / 4 - 1.0 / 9);

  // Past z, a standard normal draw has the mean excess f - z Q and the mean square (1 + z^2) Q - z
  // f.
  for (const double z : {-3.0, 0.0, 1.0, 4.0, 10.0}) {
    const double f = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
    const double q = std::erfc(z / std::numbers::sqrt2) / 2;
    const double mean = f - z * q;
    check_strata("max(normal(0, 1) - (" + std::to_string(z) + "), 0)", mean,
                 (1 + z * z) * q - z * f - mean * mean);
  }
}

TEST_CASE("a normal draw in a narrow window has the variance of a flat one") {
  const ExactOutput output =
      solve_output("let z = normal(0, 1)\noutput x = z given z > 1 and z < 1.00001");
  CHECK_THAT(output.variance.value(), WithinRel(1e-10 / 12, 1e-6));
}

}  // namespace
}  // namespace truehit::test
