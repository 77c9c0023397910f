// A solved output's mean is tested from its exact distribution, whatever its skew.
#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <string>
#include <vector>

#include "engine/stats/mean_error.h"
#include "tests/methods/exact/solved.h"
#include "tests/support/catch.h"
#include "tests/support/run_scenario.h"

namespace truehit {
namespace {

double above(double z) {
  return std::erfc(z / std::numbers::sqrt2) / 2;
}

// `tail` gives the true chance that the mean of n values errs by this much or more, on its side.
void check_tails(const std::string& value, std::uint64_t n,
                 const std::function<double(double)>& tail) {
  const ExactOutput exact = test::solve_output("output x = " + value);
  const auto error = tilted_error(exact.strata, n);
  const double unit = std::sqrt(exact.variance.value() / static_cast<double>(n));
  for (const double z : {-8.0, -5.0, -3.0, -1.5, -0.3, 0.3, 1.5, 3.0, 5.0, 8.0, 40.0}) {
    CAPTURE(value, n, z);
    CHECK(error->p_value(z * unit) >= std::fmin(1, 2 * tail(z * unit)) * (1 - 1e-6));
  }
  const Interval interval = error->interval(0, 0.01);
  CHECK(tail(-interval.low) <= 0.005);
  CHECK(tail(-interval.high) <= 0.005);
}

TEST_CASE("the p-value of a continuous mean is never below the true one") {
  for (const std::uint64_t n : {1, 2, 10, 1000, 100'000, 10'000'000}) {
    const auto trials = static_cast<double>(n);
    check_tails("normal(3, 2)", n,
                [&](double error) { return above(std::abs(error) * std::sqrt(trials) / 2); });
    // Given the number of jackpots, the sum is normal.
    for (const double prize : {1e3, -1e6}) {
      const double p = 1e-6;
      check_tails(fmt::format("normal(0, 2) + chance({}) * ({})", p, prize), n, [&](double error) {
        double tail = 0;
        double chance = std::pow(1 - p, trials);
        for (int wins = 0; wins < 300 && chance > 0; ++wins) {
          const double z = (trials * (error + p * prize) - wins * prize) / (2 * std::sqrt(trials));
          tail += chance * above(error > 0 ? z : -z);
          chance *= (trials - wins) / (wins + 1) * p / (1 - p);
        }
        return tail;
      });
    }
  }
  // The distribution function of Irwin and Hall.
  for (const int n : {1, 2, 3, 6, 12}) {
    check_tails("uniform(0, 1)", n, [&](double error) {
      const double x = n * (0.5 - std::abs(error));
      double sum = 0;
      for (int k = 0; k < x; ++k) {
        sum += (k % 2 == 0 ? 1 : -1) * std::pow(x - k, n) / std::tgamma(k + 1) /
               std::tgamma(n - k + 1);
      }
      return sum;
    });
  }
}

struct Shape {
  std::string value;  // of the input i, which runs from 1 to 100
  std::string mean;
};

// The mean excess of a standard normal draw over z: its density less z times its tail.
std::string excess(std::string_view z) {
  return fmt::format(
      "(exp(-{0} * {0} / 2) / sqrt(6.283185307179586) - {0} * (1 - erf({0} / sqrt(2))) / 2)", z);
}

const std::vector<Shape>& skewed_shapes() {
  static const std::vector<Shape> shapes{
      {"normal(10, 2) + (if chance(i * 1e-6) then 1e6 else 0)", "10 + i"},
      {"normal(0, 1) - (if chance(1e-7 * i) then 1e9 else 0)", "-100 * i"},
      {"if chance(i * 1e-6) then uniform(1e5, 3e5) else uniform(0, 1)",
       "i * 0.2 + (1 - i * 1e-6) / 2"},
      {"if chance(2e-5) then normal(1e4 * i, 1e5) else dice(2, 6)", "0.2 * i + (1 - 2e-5) * 7"},
      {"uniform(0, 1) + uniform(0, 2) + chance(1e-4) * i * 100 - chance(1e-5) * 1e5",
       "1.5 + i / 100 - 1"},
      {"max(normal(100, 15) - 145 - i / 6, 0)", "15 * " + excess("(3 + i / 90)")},
      {"min(normal(0, 1) + 3 + i / 100, 0)", "-" + excess("(3 + i / 100)")},
      {"1000 * max(abs(normal(0, 1)) - 3 - i / 100, 0)", "2000 * " + excess("(3 + i / 100)")},
      {"max(uniform(0, 1e5) - 1e5 + i, 0)", "i * i / 2e5"},
      {"normal(5, if chance(1e-4) then 1000 * i else 1)", "5"},
      {"normal(0, i) * normal(0, 1) * normal(0, 1) + uniform(0, i)", "i / 2"},
      {"max(normal(0, 1) - 3 - i / 100, 0) * uniform(0, 2)", excess("(3 + i / 100)")},
      {"1 / uniform(1e-6, i)", "log(1e6 * i) / (i - 1e-6)"}};
  return shapes;
}

// Each run has the whole of alpha to itself, which makes an alarm 13 times likelier than in one.
TEST_CASE("1,300 correct cases with rare jackpots and normal tails raise no alarm", "[long]") {
  std::uint64_t cases = 0;
  std::uint64_t covered = 0;
  for (const auto& [value, mean] : skewed_shapes()) {
    CAPTURE(value);
    const Results results = test::run_scenario(
        fmt::format("input i: int\noutput x = {}\nformula x = {}", value, mean),
        fmt::format(R"("sweep": {{"i": {{"from": 1, "to": 100}}}}, "trials": 10000,
                       "claims": [{{"of": "x", "is": "{}"}}])",
                    mean));
    CHECK(results.summary.agree == 100);
    CHECK(results.summary.claims == 100);
    CHECK(results.summary.exit_status() == 0);
    for (const CaseResult& result : results.cases) {
      const Figure& figure = result.outputs.at(0).figure;
      REQUIRE(figure.comparison->test == TestKind::kChernoff);
      ++cases;
      covered += figure.interval->contains(*figure.formula) ? 1 : 0;
    }
  }
  CHECK(cases == 1300);
  CHECK(covered >= 1235);
}

// Real totals have no table. The jackpot comes up in about one sample in ten of those of 10 trials.
TEST_CASE("a grind with a mean but no table raises no alarm, however few its trials") {
  const char* const rule = R"(
    input i: int
    var gold = 0
    var done = false
    while not done { gold += 0.1 * i + 1e7 * chance(1e-3); done = chance(0.1) }
    output gold = gold
    formula gold = i + 1e5)";
  for (const int trials : {2, 10, 300}) {
    const Results results = test::run_scenario(
        rule, fmt::format(R"("sweep": {{"i": {{"from": 1, "to": 40}}}}, "trials": {})", trials), {},
        {.budget = {.seconds = 0.003}});
    CHECK(results.summary.agree == 40);
    for (const CaseResult& result : results.cases) {
      const OutputResult& gold = result.outputs.at(0);
      REQUIRE(gold.figure.exact.has_value());
      REQUIRE(gold.distribution->table.empty());
    }
  }
}

TEST_CASE("with many trials a continuous mean loses little power to the normal law") {
  for (const std::string value :
       {"normal(3, 2)", "uniform(0, 1)", "uniform(0, 1) + uniform(0, 5)", "abs(normal(0, 1))",
        "normal(10, 2) + chance(0.01) * 100", "uniform(80, 120) * uniform(0.9, 1.1)",
        "max(uniform(0, 1), uniform(0, 2))", "normal(100, 15) * uniform(1, 2)"}) {
    CAPTURE(value);
    const ExactOutput exact = test::solve_output("output x = " + value);
    const double unit = std::sqrt(exact.variance.value() / 1e7);
    const auto error = tilted_error(exact.strata, 10'000'000);
    CHECK_THAT(error->interval(0, 0.05).high / unit, WithinRel(1.959964, 0.01));
    CHECK_THAT(error->resolution(0.001) / unit, WithinRel(3.290527 + 1.281552, 0.01));
  }
}

// The trials are rolled from one rule and judged against the solution of another.
TEST_CASE("a sampler whose mean is off by 1.5 times the resolution is caught") {
  const std::string value =
      GENERATE(std::string("normal(10, 2) + (if chance(1e-4) then 1e4 else 0)"),
               std::string("max(normal(100, 15) - 145, 0)"), std::string("uniform(0, 1)"),
               std::string("normal(0, 1) * normal(0, 1)"));
  const ExactOutput exact = test::solve_output("output x = " + value);
  const auto error = tilted_error(exact.strata, 1'000'000);
  for (const double shift :
       {-1.5 * error->resolution(0.001), 0.0, 1.5 * error->resolution(0.001)}) {
    CAPTURE(value, shift);
    const Results rolled = test::run_scenario(fmt::format("output x = ({}) + ({})", value, shift),
                                              R"("trials": 1e6)", {.exact = false});
    const double mean = rolled.cases.at(0).outputs.at(0).figure.empirical.value();
    CHECK((error->p_value(mean - exact.mean.value()) <= 0.001) == (shift != 0));
  }
}

TEST_CASE("the trials refute a wrong formula for a skewed mean, as the solver does") {
  const Results results = test::run_scenario(
      "output x = normal(10, 2) + (if chance(1e-4) then 1e4 else 0)\nformula x = 10.2",
      R"("trials": 1e6)");
  CHECK_THAT(results.cases.at(0).outputs.at(0).mismatches,
             Catch::Matchers::Equals(
                 std::vector{Mismatch::kSimulationAndFormula, Mismatch::kExactAndFormula}));
}

TEST_CASE("continuous outputs of any scale agree with their exact means") {
  for (const std::string value :
       {"uniform(0, 1e-200)", "uniform(-1e200, 1e200)", "normal(1e9, 1)", "normal(0, 1e-100)",
        "max(normal(0, 1) - 30, 0)", "max(normal(0, 1), 50)", "min(uniform(0, 1), 1e-12)",
        "1e-170 * (uniform(0, 1) + uniform(0, 1))"}) {
    for (const std::string trials : {"1", "5", "10000"}) {
      CAPTURE(value, trials);
      const Results results = test::run_scenario("output x = " + value, "\"trials\": " + trials);
      CHECK(results.summary.agree == 1);
    }
  }
}

}  // namespace
}  // namespace truehit
