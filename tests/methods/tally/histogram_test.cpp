#include "engine/methods/tally/histogram.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <random>
#include <vector>

#include "tests/support/catch.h"

namespace truehit {
namespace {

Histogram histogram_of(std::span<const double> values) {
  Histogram histogram;
  histogram.add(values);
  return histogram;
}

std::vector<Histogram::Bin> counted_one_by_one(const std::vector<double>& values, double width) {
  std::map<double, std::uint64_t> counts;
  for (const double value : values)
    ++counts[width == 0 ? value : std::floor(value / width) * width];
  std::vector<Histogram::Bin> bins;
  bins.reserve(counts.size());
  for (const auto& [value, count] : counts) bins.push_back({value, count});
  return bins;
}

TEST_CASE("few values each keep a bin of their own") {
  const Histogram histogram = histogram_of(std::vector{2.5, -1.0, 2.5, 0.0, -0.0, 1e300});
  CHECK(histogram.width() == 0);
  CHECK(histogram.bins() == std::vector<Histogram::Bin>{{-1, 1}, {0, 2}, {2.5, 2}, {1e300, 1}});
  CHECK(histogram.count(2.5) == 2);
  CHECK(histogram.count(2) == 0);
}

TEST_CASE("a histogram gives each bin's share at the bin's low edge") {
  const Histogram histogram({{-4, 1}, {0, 5}, {8, 2}}, 4);
  CHECK(histogram.total() == 8);
  CHECK(histogram.shares() == std::vector<Outcome>{{-4, 0.125}, {0, 0.625}, {8, 0.25}});
  CHECK(Histogram().shares().empty());
}

TEST_CASE("whole numbers keep their own bins up to the limit, and no further") {
  std::vector<double> values(Histogram::kMaxWholeValues);
  std::ranges::generate(values, [next = 0.0]() mutable { return next++; });
  CHECK(histogram_of(values).width() == 0);
  values.push_back(-1);
  // 16 would give the bins -16, 0, ... 16368, which are 1025.
  CHECK(histogram_of(values).width() == 32);
}

TEST_CASE("a histogram is the narrowest that fits, however its values were split and merged") {
  std::mt19937_64 random(GENERATE(1, 2, 3));
  const double scale = GENERATE(1e-30, 1.0, 1e12);
  const double centre = GENERATE(0.0, 1000.0);
  std::vector<double> values(3000);
  for (double& value : values) {
    value = scale * (centre + std::tan(static_cast<double>(random() >> 11) * 0x1p-51));
  }
  const Histogram whole = histogram_of(values);
  CHECK(whole.bins() == counted_one_by_one(values, whole.width()));
  CHECK(whole.bins().size() <= Histogram::kMaxBins);
  CHECK(counted_one_by_one(values, whole.width() / 2).size() > Histogram::kMaxBins);

  std::ranges::sort(values);
  const std::span<const double> sorted(values);
  Histogram merged = histogram_of(sorted.subspan(1200, 1700));
  merged.merge(histogram_of(sorted.subspan(2900)));
  merged.merge(histogram_of(sorted.first(1200)));
  CHECK(merged == whole);
}

TEST_CASE("a cell holds the values within half a bin that share their first eight binary digits") {
  std::mt19937_64 random(GENERATE(1, 2));
  const int least_exponent = GENERATE(-1074, -1030, -20, 1000);
  CAPTURE(least_exponent);
  std::vector<double> values{0.0, -0.0};
  values.reserve(30002);
  for (int i = 0; i < 30000; ++i) {
    const double digits = static_cast<double>(random() % 8192) - 4096;
    values.push_back(std::ldexp(digits, least_exponent + static_cast<int>(random() % 12)));
  }
  const Histogram histogram = histogram_of(values);
  std::map<double, FineCell> by_edge;
  for (const double value : values) {
    double width =
        std::min(histogram.width() / 2, std::ldexp(1.0, (value == 0 ? 0 : std::ilogb(value)) - 7));
    width = std::max(width, std::numeric_limits<double>::denorm_min());
    FineCell& cell =
        by_edge.try_emplace(std::floor(value / width) * width, FineCell{value, value, 0})
            .first->second;
    cell = {std::min(cell.lowest, value), std::max(cell.highest, value), cell.count + 1};
  }
  std::vector<FineCell> expected;
  expected.reserve(by_edge.size());
  for (const auto& [edge, cell] : by_edge) expected.push_back(cell);
  CHECK(std::ranges::equal(histogram.cells(), expected));
}

TEST_CASE("bare bins count with the cells, in whichever order they are merged") {
  const Histogram bare({{-8, 1}, {0, 5}, {16, 2}}, 8);
  const Histogram exact = histogram_of(std::vector{1.0, 1.001, 7.5, 9.0});
  Histogram both = bare;
  both.merge(exact);
  CHECK_THAT(both.bins(),
             Catch::Matchers::Equals<Histogram::Bin>({{-8, 1}, {0, 8}, {8, 1}, {16, 2}}));
  CHECK_THAT(both.cells(),
             Catch::Matchers::Equals<FineCell>({{1, 1.001, 2}, {7.5, 7.5, 1}, {9, 9, 1}}));
  CHECK(both.count(3) == 8);
  CHECK(both.total() == 12);
  Histogram other = exact;
  other.merge(bare);
  CHECK(other == both);
}

TEST_CASE("a bin's edge is right at the ends of the doubles") {
  const double largest = std::numeric_limits<double>::max();
  CHECK(Histogram::edge(-1e-300, 0x1p900) == -0x1p900);
  CHECK(Histogram::edge(1e300, 0x1p-900) == 1e300);
  CHECK(Histogram::edge(-largest, 0x1p1020) == -largest);
  CHECK(Histogram::edge(-4, 2) == -4);
}

}  // namespace
}  // namespace truehit
