#include "engine/text/numbers.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <random>

#include "tests/support/catch.h"

namespace truehit {

TEST_CASE("numbers read as people write them") {
  CHECK(parse_number("20") == 20.0);
  CHECK(parse_number(" +20.0\t") == 20.0);
  CHECK(parse_number("-.5") == -0.5);
  CHECK(parse_number("−3") == -3.0);
  CHECK(parse_number("1E9") == 1e9);
  CHECK(parse_number("10_000") == 1e4);
  CHECK(parse_number("85 %") == 0.85);
  CHECK(parse_number("1e-999") == 0.0);
  CHECK(parse_number("0e99999999999999999999") == 0.0);
  CHECK_FALSE(std::signbit(parse_number("-0").value()));
}

TEST_CASE("a percentage is rounded once") {
  REQUIRE(1.1 / 100 != 0.011);
  CHECK(parse_number("1.1%") == 0.011);
}

TEST_CASE("what is not a finite number is refused") {
  const std::string text =
      GENERATE(as<std::string>{}, "", " ", ".", "-", "%", "1e", "1,5", "1 000", "1_", "_1", "0x10",
               "nan", "inf", "1e999", "5%%", "--1", "1.2.3", "1e99999999999999999999");
  CAPTURE(text);
  CHECK_FALSE(parse_number(text));
}

TEST_CASE("counts are exact up to 64 bits") {
  CHECK(parse_count("1e9") == 1'000'000'000U);
  CHECK(parse_count("2.50e1") == 25U);
  CHECK(parse_count("1e19") == 10'000'000'000'000'000'000U);
  CHECK(parse_count("18446744073709551615") == UINT64_MAX);
  CHECK_FALSE(parse_count("18446744073709551616"));
  CHECK_FALSE(parse_count("20.0000000000000000001"));
  CHECK_FALSE(parse_count("-1"));
  CHECK_FALSE(parse_count("1e400"));
}

TEST_CASE("decimal units convert without drift") {
  CHECK(to_units(parse_decimal("-98.60%").value(), -3) == -986);
  CHECK_FALSE(to_units(parse_decimal("0.25").value(), -1));
  CHECK_FALSE(to_units(parse_decimal("1e18").value(), 0));
  CHECK(from_units(3, -1) == 0.3);
  CHECK(from_units(-12, 2) == -1200);
  CHECK(from_units(-1, 400) == -HUGE_VAL);
}

TEST_CASE("a fraction is one division, and only where it is asked for") {
  CHECK(parse_number_or_fraction("1/5000") == 0.0002);
  CHECK(parse_number_or_fraction(" -1 / 3 ") == -1.0 / 3);
  CHECK(parse_number_or_fraction("1/2.5") == 0.4);
  CHECK(parse_number_or_fraction("85%") == 0.85);
  for (const char* text :
       {"1/0", "1/", "/2", "1/2/2024", "1/-2", "1/2%", "1e300/1e-300", "1/1e999"}) {
    CAPTURE(text);
    CHECK_FALSE(parse_number_or_fraction(text));
  }
  CHECK_FALSE(parse_number("1/2"));
}

TEST_CASE("bools have one vocabulary") {
  for (const char* word :
       {"TRUE", " yes", "on", "Y", "t", "hit", "success", "WAHR", "VRAI", "1", "1.0"})
    CHECK(parse_bool(word) == true);
  for (const char* word :
       {"False", "no", "off", "n", "F", "miss", "failure", "FALSCH", "FALSO", "0"})
    CHECK(parse_bool(word) == false);
  for (const char* word : {"", "2", "-1", "maybe"}) CHECK_FALSE(parse_bool(word).has_value());
}

TEST_CASE("numbers print short and read back the same") {
  CHECK(number_text(20) == "20");
  CHECK(number_text(1e6) == "1000000");
  CHECK(number_text(0.85) == "0.85");
  CHECK(number_text(-0.0) == "0");
  CHECK(count_text(999) == "999");
  CHECK(count_text(900'000'000) == "900,000,000");

  std::mt19937_64 bits(1);
  for (int i = 0; i < 5000; ++i) {
    const auto value = std::bit_cast<double>(bits());
    if (std::isnormal(value)) REQUIRE(parse_number(number_text(value)) == value);
  }
}

}  // namespace truehit
