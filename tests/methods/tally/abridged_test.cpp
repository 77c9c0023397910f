#include "engine/methods/tally/abridged.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "tests/support/catch.h"

namespace truehit {
namespace {

TEST_CASE("an abridged histogram keeps its bins, and each span counts the values within it") {
  const double sign = GENERATE(1.0, -1.0);
  const bool has_bare_bins = GENERATE(false, true);
  std::vector<double> values(40'000);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = i % 10 == 0 ? 0 : sign * std::exp(static_cast<double>(i) / 1000 - 30);
  }
  Histogram histogram;
  histogram.add(values);
  if (has_bare_bins) histogram.merge(Histogram(histogram.bins(), histogram.width()));

  const Histogram kept = abridged(histogram);
  CHECK_THAT(kept.bins(), Catch::Matchers::Equals(histogram.bins()));
  CHECK(abridged(kept) == kept);
  CHECK(kept.cells().size() > 20);
  CHECK(kept.cells().size() < 150);
  for (const FineCell& span : kept.cells()) {
    const auto is_within = [&](double x) { return span.lowest <= x && x <= span.highest; };
    CHECK(span.count == static_cast<std::uint64_t>(std::ranges::count_if(values, is_within)));
    CHECK((span.count <= histogram.total() / 64 || span.lowest == span.highest));
  }
}

}  // namespace
}  // namespace truehit
