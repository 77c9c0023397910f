#include "engine/commands/rate/rate.h"

#include <cmath>

#include "tests/support/catch.h"
#include "tests/support/rule_text.h"

namespace truehit::test {

namespace {

RateResult read_rate(std::string_view text, double confidence = 0.95) {
  return rate({std::string(text)}, {.confidence = confidence}, {});
}

}  // namespace

TEST_CASE("every form of a quarter reads alike") {
  for (const char* text : {"25%", "0.25", "1 in 4", "1 to 3", "1:3", "3 to 1 against", "2/8",
                           "2 out of 8", " 3 TO 1 Against ", "1,000 in 4,000", "2 to 6 on"}) {
    INFO(text);
    const RateResult rate = read_rate(text);
    CHECK(rate.chance == 0.25);
    CHECK(rate.ways_for == 1);
    CHECK(rate.ways_against == 3);
  }
  CHECK_FALSE(read_rate("1 in 4").count);
}

TEST_CASE("a chance near 1 has the odds of the digits that were typed") {
  CHECK(read_rate("99.999%").ways_for == 99'999);
  CHECK(read_rate("99.9999999%").ways_for == 999'999'999);
  CHECK(read_rate("0.999999999999").ways_for == 999'999'999'999);
  CHECK(read_rate("100%").ways_against == 0);
}

TEST_CASE("nonsense is refused with the forms that would do") {
  for (const char* text : {"", "often", "25", "-1%", "11/10", "0/0", "1.5/3", "0 to 0", "1 in",
                           "1/4 against", "0,25", "1e300/1e301", "5%/10", "1/2/3", "nan"}) {
    INFO(text);
    CHECK_THAT(input_error_of([&] { read_rate(text); }), ContainsSubstring("3 to 1 against)"));
  }
}

// With no hits in n tries the upper end solves (1 - p)^n = 0.025.
TEST_CASE("none and all have an interval, and a way to halve it") {
  const double high = 1 - std::pow(0.025, 0.1);
  const double enough = std::ceil(std::log(0.025) / std::log(1 - high / 2));
  const CountEvidence none = read_rate("0/10").count.value_or(CountEvidence{});
  const CountEvidence all = read_rate("10/10").count.value_or(CountEvidence{});
  CHECK(std::abs(none.interval.high - high) < 1e-12);
  CHECK(std::abs(all.interval.low - (1 - high)) < 1e-12);
  CHECK(static_cast<double>(none.more_tries) == enough - 10);
  CHECK(all.more_tries == none.more_tries);
}

TEST_CASE("a large count needs four times its tries") {
  for (const char* text : {"400000/1000000", "4e14/1e15"}) {
    const CountEvidence count = read_rate(text).count.value_or(CountEvidence{});
    const double ratio = static_cast<double>(count.more_tries) / static_cast<double>(count.tries);
    CHECK(std::abs(ratio - 3) < 0.01);
  }
}

}  // namespace truehit::test
