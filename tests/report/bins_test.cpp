#include "engine/report/charts/bins.h"

#include <vector>

#include "tests/support/catch.h"

namespace truehit::report {
namespace {

// `bulk`, with a long tail of one value in a hundred.
Histogram with_long_tail(std::vector<double> bulk) {
  const std::size_t tail = bulk.size() / 99;
  bulk.reserve(bulk.size() + tail);
  for (std::size_t i = 0; i < tail; ++i) bulk.push_back(5000.5 + 40 * static_cast<double>(i));
  Histogram histogram;
  histogram.add(bulk);
  return histogram;
}

TEST_CASE("the bulk of a skewed sample is drawn, flat where it is flat") {
  std::vector<double> values(297'000);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = 1 + static_cast<double>(i) / 33'000;
  const Histogram histogram = with_long_tail(values);
  REQUIRE(histogram.width() > 10);
  const EvenShares even = shares_to_draw(histogram);
  const Bins bins = choose_bins(even.shares, 60, even.width);
  const std::vector<double> bars = bins.gather(even.shares);
  REQUIRE(bars.size() >= 30);
  for (std::size_t i = 1; i + 1 < bars.size(); ++i) {
    CHECK_THAT(bars[i], WithinRel(0.99 * bins.width / 9, 0.001));
  }
}

TEST_CASE("a bulk of a few values is drawn as those values, however long the tail") {
  std::vector<double> values(297'000);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<double>(1 + i % 6);
  const EvenShares even = shares_to_draw(with_long_tail(values));
  CHECK(even.width == 0);
  CHECK(choose_bins(even.shares, 60).bulk.high == 6);
}

}  // namespace
}  // namespace truehit::report
