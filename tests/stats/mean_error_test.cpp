#include "engine/stats/mean_error.h"

#include <cmath>
#include <cstdint>
#include <vector>

#include "engine/stats/binomial.h"
#include "tests/support/catch.h"

namespace truehit {
namespace {

using Table = std::vector<Outcome>;

// The chance of each sum of n draws from a table of small whole numbers.
std::vector<double> sum_chances(const Table& table, unsigned n) {
  std::vector<double> sums{1};
  for (unsigned draw = 0; draw < n; ++draw) {
    std::vector<double> next(sums.size() + static_cast<std::size_t>(table.back().value));
    for (const auto& [value, chance] : table) {
      for (std::size_t sum = 0; sum < sums.size(); ++sum) {
        next[sum + static_cast<std::size_t>(value)] += sums[sum] * chance;
      }
    }
    sums = next;
  }
  return sums;
}

Table fair_die() {
  return {{1, 1. / 6}, {2, 1. / 6}, {3, 1. / 6}, {4, 1. / 6}, {5, 1. / 6}, {6, 1. / 6}};
}

TEST_CASE("a table's p-value is never below the true one, found by convolution") {
  const Table table = GENERATE(fair_die(), Table{{0, 0.9}, {1, 0.099}, {20, 0.001}},
                               Table{{0, 0.01}, {9, 0.49}, {10, 0.5}});
  const unsigned n = GENERATE(1, 3, 40);
  double mean = 0;
  for (const auto& [value, chance] : table) mean += value * chance;
  const std::vector<double> sums = sum_chances(table, n);
  const auto error = tilted_error(table, n);

  double covered = 0;
  double caught = 0;
  const double shift = error->resolution(0.01) + 1e-9;
  for (std::size_t sum = 0; sum < sums.size(); ++sum) {
    const double sample_mean = static_cast<double>(sum) / n;
    double tail = 0;
    for (std::size_t other = 0; other < sums.size(); ++other) {
      if (sample_mean > mean ? other >= sum : other <= sum) tail += sums[other];
    }
    CAPTURE(n, sum);
    CHECK(error->p_value((sample_mean - mean) * (1 - 1e-12)) >=
          std::fmin(1, 2 * tail) * (1 - 1e-6));
    const Interval interval = error->interval(sample_mean, 0.05);
    if (interval.low - 1e-12 <= mean && mean <= interval.high + 1e-12) covered += sums[sum];
    if (error->p_value(sample_mean + shift - mean) <= 0.01) caught += sums[sum];
  }
  CHECK(covered >= 0.95);
  CHECK(caught >= 0.9);
}

TEST_CASE("with many draws a table gives the normal law's figures") {
  const double n = GENERATE(1e7, 1e11, 1e15);
  const double offset = GENERATE(0.0, -1e9);
  Table table = fair_die();
  for (Outcome& outcome : table) outcome.value += offset;
  const auto error = tilted_error(table, static_cast<std::uint64_t>(n));
  const double unit = std::sqrt(35.0 / 12 / n);
  CHECK_THAT(error->p_value(1.959964 * unit), WithinRel(0.05, 5e-3));
  CHECK_THAT(error->p_value(-4.891638 * unit), WithinRel(1e-6, 1e-2));
  CHECK_THAT(error->interval(0, 0.05).high / unit, WithinAbs(1.959964, 2e-3));
  CHECK_THAT(error->resolution(0.001) / unit, WithinAbs(3.290527 + 1.281552, 5e-3));
}

TEST_CASE("a one-in-a-million jackpot is judged as its count of wins would be") {
  const Table jackpot{{0, 1 - 1e-6}, {1e6, 1e-6}};
  const std::uint64_t n = GENERATE(1000, 100'000, 10'000'000);
  const auto error = tilted_error(jackpot, n);
  for (std::uint64_t wins = 0; wins < 40; ++wins) {
    CAPTURE(n, wins);
    const double mean = 1e6 * static_cast<double>(wins) / static_cast<double>(n);
    const double p_value = error->p_value((mean - 1) * (1 - 1e-12));
    const double exact = binomial_p_value(wins, n, 1e-6);
    CHECK(p_value >= exact * (1 - 1e-6));
    CHECK(p_value <= exact * 20);
  }
}

TEST_CASE("a table copes with extreme values and chances") {
  const Table table = GENERATE(Table{{-1e300, 0.5}, {1e300, 0.5}}, Table{{0, 0.5}, {1e-300, 0.5}},
                               Table{{5, 1e-20}, {6, 1}}, Table{{0, 0.5}, {1, 0.5}, {1e12, 1e-300}},
                               Table{{0, 1}, {1, 5e-324}}, Table{{1e15, 0.5}, {1e15 + 1, 0.5}});
  const double width = table.back().value - table.front().value;
  for (const double n : {1.0, 1e4, 1e15}) {
    CAPTURE(n, width);
    const auto error = tilted_error(table, static_cast<std::uint64_t>(n));
    CHECK(error->interval(0, 0.05).contains(0));
    CHECK(error->resolution(1e-12) <= width * (1 + 1e-12));
    CHECK(error->p_value(width * 1.01) == 0);
    CHECK(error->p_value(width * 1e-40) > 0.5);
  }
}

TEST_CASE("the test from bounds keeps its level on two-valued outputs, the hardest for it") {
  const std::uint64_t n = GENERATE(1, 2, 50, 3000);
  const double p = GENERATE(1e-4, 0.002, 0.1, 0.5);
  const auto trials = static_cast<double>(n);
  double rejected = 0;
  double missed = 0;
  for (std::uint64_t hits = 0; hits <= n; ++hits) {
    const double chance =
        binomial_at_most(hits, n, p) - (hits > 0 ? binomial_at_most(hits - 1, n, p) : 0);
    if (chance == 0) continue;
    const double mean = static_cast<double>(hits) / trials;
    const double deviation = n > 1 ? std::sqrt(mean * (1 - mean) * trials / (trials - 1)) : 0;
    const auto error = bounded_error(1, deviation, n);
    if (error->p_value(mean - p) <= 0.001) rejected += chance;
    if (!error->interval(mean, 0.05).contains(p)) missed += chance;
  }
  CAPTURE(n, p);
  CHECK(rejected <= 0.001);
  CHECK(missed <= 0.05);
}

TEST_CASE("the test from bounds gives up little power on a die") {
  const double deviation = std::sqrt(35.0 / 12);
  const auto error = bounded_error(5, deviation, 10'000'000);
  const double unit = deviation / std::sqrt(1e7);
  const double margin = error->interval(0, 0.05).high;
  CHECK(margin / unit > 1.96);
  CHECK(margin / unit < 1.96 * 1.03);
  CHECK_THAT(error->p_value(margin), WithinRel(0.05, 1e-6));
  CHECK(error->resolution(1e-6) / unit < (4.891638 + 1.281552) * 1.11);
}

TEST_CASE("the t test matches the closed forms for one and two degrees of freedom") {
  // With one degree the tail is 1/2 - atan(t) / pi, and with two 1/2 - t / (2 sqrt(2 + t^2)).
  CHECK_THAT(student_error(std::sqrt(2.0), 2)->p_value(1), WithinRel(0.5, 1e-12));
  const auto three = student_error(std::sqrt(3.0), 3);
  CHECK_THAT(three->p_value(-4), WithinRel(1 - 4 / std::sqrt(18.0), 1e-12));
  CHECK_THAT(three->interval(10, 1 - 4 / std::sqrt(18.0)).low, WithinRel(6.0, 1e-10));
  for (const double n : {1e7, 1e9, 1e15}) {
    const auto many = student_error(std::sqrt(n), static_cast<std::uint64_t>(n));
    CHECK_THAT(many->interval(0, 0.05).high, WithinRel(1.959964, 1e-6));
    CHECK_THAT(many->p_value(4.891638), WithinRel(1e-6, 1e-4));
  }
}

}  // namespace
}  // namespace truehit
