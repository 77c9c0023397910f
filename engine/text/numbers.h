// Numbers to and from text, the same in every locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace truehit {

// A number exactly as it was written: digits * 10^exponent. "98.60%" is 9860 and -4.
struct Decimal {
  bool negative = false;
  std::string digits;  // without leading zeros, so empty for zero
  int exponent = 0;
};

// Reads "20", "-0.5", ".5", "1e9", "10_000" and "85%", with any space around them.
std::optional<Decimal> parse_decimal(std::string_view text);

// The number in units of 10^exponent, if that is whole and has at most 18 digits.
std::optional<std::int64_t> to_units(const Decimal& number, int exponent);

// The double nearest to units * 10^exponent; infinite if that is too large.
double from_units(std::int64_t units, int exponent);

// A finite number, rounded only once, so "1.1%" gives the same bits as "0.011".
std::optional<double> parse_number(std::string_view text);

// "1/5000", or a plain number over 1. The denominator is above 0, and neither part of a fraction is
// a percentage, since "1/2%" could be read in two ways.
struct Fraction {
  Decimal numerator;
  Decimal denominator{.digits = "1"};
};

std::optional<Fraction> parse_fraction(std::string_view text);

// A finite number as a user may type it. "1/3" gives the bits that 1 / 3 gives in a rule.
std::optional<double> parse_number_or_fraction(std::string_view text);

// true, yes, on, y, t, hit, success or 1, or its opposite, in any letter case.
std::optional<bool> parse_bool(std::string_view text);

// A whole number from 0 to 2^64 - 1, without rounding: "20", "20.0" or "1e9".
std::optional<std::uint64_t> parse_count(std::string_view text);

// The shortest text that reads back as `value`: "20", "0.85", "1e-09".
std::string number_text(double value);

// As a rule writes a range: "1..9", or "1.31.." if an end is infinite.
std::string range_text(double low, double high);

// A count with commas between the thousands, for people to read: "10,000,000".
std::string count_text(std::uint64_t count);

}  // namespace truehit
