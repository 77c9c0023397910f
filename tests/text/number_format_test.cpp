#include "engine/text/number_format.h"

#include <cmath>

#include "engine/report/figure_text.h"
#include "tests/support/catch.h"

namespace truehit {

TEST_CASE("a chance is a percentage, with more decimals near the ends") {
  CHECK(percent_text(89.0 / 90, 3) == "98.889%");
  CHECK(percent_text(0.5, 3) == "50.000%");
  CHECK(percent_text(1.234e-6, 3) == "0.00012%");
  CHECK(percent_text(1 - 1.234e-6, 3) == "99.99988%");
  CHECK(percent_text(1e-15, 3) == "1e-13%");
  CHECK(percent_text(1.25, 3) == "125%");
  CHECK(plain_percent_text(0.07) == "7%");
}

TEST_CASE("0% and 100% are printed for 0 and 1 alone") {
  CHECK(percent_text(0.0, 3) == "0%");
  CHECK(percent_text(1.0, 3) == "100%");
  for (int decimals = 0; decimals <= 6; ++decimals) {
    for (int power = 1; power <= 1074; ++power) {
      const double tiny = std::ldexp(1, -power);
      REQUIRE(percent_text(tiny, decimals).find_first_of("123456789") != std::string::npos);
      if (1 - tiny < 1) REQUIRE_FALSE(percent_text(1 - tiny, decimals).starts_with("100"));
      if (1 + tiny > 1) REQUIRE(percent_text(1 + tiny, decimals) != "100%");
    }
  }
}

TEST_CASE("an interval that reaches 0 or 1 is a bound") {
  CHECK(percent_text(Interval{0.98884, 0.98897}, 3) == "98.884 to 98.897%");
  CHECK(percent_text(Interval{0, 3.7e-7}, 3) == "< 0.000037%");
  CHECK(percent_text(Interval{1 - 3.7e-7, 1}, 3) == "> 99.999963%");
}

TEST_CASE("numbers keep their whole digits and lose their trailing zeros") {
  CHECK(rounded_text(69) == "69");
  CHECK(rounded_text(100) == "100");
  CHECK(rounded_text(-0.0) == "0");
  CHECK(rounded_text(2.0 / 3) == "0.666667");
  CHECK(rounded_text(-12345678.9) == "-12345679");
  CHECK(rounded_text(1.5e300) == "1.5e300");
  CHECK(rounded_text(-1e-9) == "-1e-9");
}

TEST_CASE("a measured value ends at its uncertain digits") {
  CHECK(measured_text(3.500312, 0.0011) == "3.5003");
  CHECK(measured_text(3.5, 0.0011) == "3.5000");
  CHECK(measured_text(-0.00004, 0.02) == "0.000");
  CHECK(measured_text(12345.678, 120) == "12346");
  CHECK(measured_text(0.25, 0) == "0.25");
}

TEST_CASE("a small analytic mean keeps its digits beside a wide interval") {
  const FigureText text = figure_text(
      {.empirical = 0.001, .interval = Interval{-0.002, 0.004}, .exact = 1e-17, .formula = 6.7e-6},
      OutputKind::kMean, 1000);
  CHECK(text.formula == "6.7e-6");
  CHECK(text.exact == "0.0000");
}

TEST_CASE("counts and times read as they are spoken") {
  CHECK(counted(1, "case") == "1 case");
  CHECK(counted(12345, "case") == "12,345 cases");
  CHECK(rough_count_text(50000) == "50,000");
  CHECK(rough_count_text(1e7) == "10 million");
  CHECK(rough_count_text(999.9e6) == "1 billion");
  CHECK(rough_count_text(1e21) == "1e21");
  CHECK(duration_text(0.314) == "0.31 s");
  CHECK(duration_text(59.7) == "1 min 0 s");
  CHECK(duration_text(7800) == "2 h 10 min");
}

}  // namespace truehit
