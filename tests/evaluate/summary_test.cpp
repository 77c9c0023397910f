// A tally's quantiles against those of its sorted sample.
#include "engine/evaluate/summary.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <vector>

#include "tests/support/catch.h"

namespace truehit {
namespace {

// Turns two numbers that are uniform from 0 to 1 into a value.
using MakeValue = std::function<double(double, double)>;

std::vector<double> generated_sample(const MakeValue& make, std::size_t size,
                                     std::size_t seed = 1) {
  std::mt19937_64 random(seed);
  const auto next = [&] { return (static_cast<double>(random() >> 12) + 0.5) * 0x1p-52; };
  std::vector<double> values(size);
  for (double& value : values) {
    const double first = next();
    value = make(first, next());
  }
  return values;
}

OutputTally tally_of_sample(std::span<const double> values) {
  OutputTally tally;
  tally.add(values);
  return tally;
}

// The first value with at least the share `level` at or below it.
double sorted_quantile(const std::vector<double>& sorted, double level) {
  const auto twentieths = static_cast<std::size_t>(std::lround(20 * level));
  std::size_t count = 1;
  while (20 * count < twentieths * sorted.size()) ++count;
  return sorted[count - 1];
}

const std::vector<MakeValue>& awkward_distributions() {
  static const std::vector<MakeValue> all{
      [](double u, double v) { return u < 0.001 ? 5000 + 45000 * v : 1 + 9 * v; },
      [](double u, double v) {
        return std::exp(3 * std::sqrt(-2 * std::log(u)) * std::cos(7 * v));
      },
      [](double u, double) { return std::tan(3.14159 * (u - 0.5)); },
      [](double u, double) { return -1 / (u * u); },
      [](double u, double v) { return std::pow(10, 600 * u - 300) * (v < 0.4 ? -1 : 1); },
      [](double u, double) { return std::pow(2, -1074 + 60 * u); },
      [](double u, double) { return 1.7e308 * (2 * u - 1); },
      [](double u, double) { return 1e6 + u; },
      [](double u, double v) { return v < 0.02 ? 1e12 * u : -1e6 - u; },
      [](double u, double) { return 1000 * std::floor(std::pow(1e7, u)); },
      [](double u, double v) { return v < 0.6 ? 0 : u - 0.5; },
      [](double u, double v) { return v < 0.3   ? 1000
                                      : v < 0.6 ? 1001
                                                : 1e5 + 1e6 * u; },
      [](double u, double) { return std::floor(20 * u) / 10; }};
  return all;
}

TEST_CASE("a sample's quantiles are values of it, within 1% and half a bin of its own") {
  const std::size_t which = GENERATE(range<std::size_t>(0, awkward_distributions().size()));
  const std::size_t size = GENERATE(1, 20, 1500, 60001);
  CAPTURE(which, size);
  std::vector<double> values = generated_sample(awkward_distributions()[which], size, size);
  const OutputTally tally = tally_of_sample(values);
  const std::vector<Quantile> quantiles = summarize(tally).quantiles;
  std::ranges::sort(values);
  REQUIRE(quantiles.size() == 5);
  for (const auto [level, value] : quantiles) {
    const double own = sorted_quantile(values, level);
    CHECK(std::abs(value - own) <= std::min(std::abs(own) / 100, tally.histogram.width() / 2));
    CHECK(std::ranges::binary_search(values, value));
  }

  OutputTally merged = tally_of_sample(std::span(values).subspan(size / 3));
  merged.merge(tally_of_sample(std::span(values).first(size / 3)));
  CHECK(merged.histogram == tally.histogram);
}

TEST_CASE("a quantile that falls on a floor or a cap is that value") {
  const auto clamped = [](double u, double) { return std::clamp(200 * u, 10.3, 189.9); };
  const std::vector<Quantile> quantiles =
      summarize(tally_of_sample(generated_sample(clamped, 400'000))).quantiles;
  CHECK(quantiles.front().value == 10.3);
  CHECK(quantiles.back().value == 189.9);
}

TEST_CASE("with bare bins, a quantile is within 1% or is left out") {
  std::size_t given = 0;
  std::size_t left_out = 0;
  for (const MakeValue& make : awkward_distributions()) {
    for (const std::size_t bare : {1100, 10'000, 20'000}) {
      std::vector<double> values = generated_sample(make, 20'000);
      OutputTally tally = tally_of_sample(std::span(values).first(bare));
      tally.histogram = Histogram(tally.histogram.bins(), tally.histogram.width());
      tally.merge(tally_of_sample(std::span(values).subspan(bare)));
      std::ranges::sort(values);
      const std::vector<Quantile> quantiles = summarize(tally).quantiles;
      for (const auto [level, value] : quantiles) {
        const double own = sorted_quantile(values, level);
        CHECK(std::abs(value - own) <= std::abs(own) / 100);
      }
      given += quantiles.size();
      left_out += 5 - quantiles.size();
    }
  }
  CHECK(given > 50);
  CHECK(left_out > 20);
}

TEST_CASE("the deviation of huge or tiny values is not lost to their squares") {
  const double scale = GENERATE(1e-300, 1e300);
  CHECK_THAT(deviation_of(std::vector<Outcome>{{scale, 0.5}, {3 * scale, 0.5}}),
             WithinRel(scale, 1e-12));
  const auto even = [=](double u, double) { return scale * u; };
  CHECK_THAT(deviation_of(tally_of_sample(generated_sample(even, 100'000))),
             WithinRel(scale / std::sqrt(12), 0.01));
}

}  // namespace
}  // namespace truehit
