#include "engine/text/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "engine/text/strings.h"

namespace truehit {
namespace {

// Far past the range of a double and the length of any file, and safe to add in an int.
constexpr std::int64_t kExponentCap = 500'000'000;

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Removes a leading sign, and returns whether it was a minus. Text pasted from a web page has
// U+2212.
bool take_sign(std::string_view& text) {
  return !take(text, "+") && (take(text, "-") || take(text, "\xE2\x88\x92"));
}

std::string take_digits(std::string_view& text) {
  std::string digits;
  while (!text.empty() && is_digit(text[0])) {
    digits += text[0];
    text.remove_prefix(1);
    if (text.size() > 1 && text[0] == '_' && is_digit(text[1])) text.remove_prefix(1);
  }
  return digits;
}

// The absolute value of the number in units of 10^exponent, if that is whole and fits.
std::optional<std::uint64_t> magnitude(const Decimal& number, int exponent) {
  if (number.digits.empty()) return 0;
  const std::size_t significant = number.digits.find_last_not_of('0') + 1;
  const std::int64_t zeros = std::int64_t{number.exponent} - exponent +
                             static_cast<std::int64_t>(number.digits.size() - significant);
  if (zeros < 0 || zeros > std::numeric_limits<std::uint64_t>::digits10) return std::nullopt;
  const std::string whole = number.digits.substr(0, significant) + std::string(zeros, '0');
  std::uint64_t value = 0;
  if (std::from_chars(whole.data(), whole.data() + whole.size(), value).ec != std::errc{}) {
    return std::nullopt;
  }
  return value;
}

// The nearest double, or nothing if it is too large for one. Zero has no sign.
std::optional<double> to_double(const Decimal& number) {
  // The text has no decimal mark, which is all that strtod takes from the locale.
  const std::string text = '0' + number.digits + 'e' + std::to_string(number.exponent);
  const double value = std::strtod(text.c_str(), nullptr);
  if (std::isinf(value)) return std::nullopt;
  return number.negative && value != 0 ? -value : value;
}

}  // namespace

std::optional<Decimal> parse_decimal(std::string_view text) {
  text = trimmed(text);
  Decimal number;
  number.negative = take_sign(text);
  const std::string whole = take_digits(text);
  const std::string fraction = take(text, ".") ? take_digits(text) : "";
  if (whole.empty() && fraction.empty()) return std::nullopt;

  std::int64_t exponent = 0;
  if (take(text, "e") || take(text, "E")) {
    const bool negative = take_sign(text);
    const std::string digits = take_digits(text);
    if (digits.empty()) return std::nullopt;
    for (const char c : digits) exponent = std::min(exponent * 10 + (c - '0'), kExponentCap);
    if (negative) exponent = -exponent;
  }
  text = trimmed(text);
  if (take(text, "%")) exponent -= 2;
  if (!text.empty()) return std::nullopt;

  number.digits = whole + fraction;
  number.digits.erase(0, number.digits.find_first_not_of('0'));
  number.exponent = static_cast<int>(exponent - std::ssize(fraction));
  return number;
}

std::optional<std::int64_t> to_units(const Decimal& number, int exponent) {
  const std::optional<std::uint64_t> size = magnitude(number, exponent);
  if (!size || *size >= 1'000'000'000'000'000'000) return std::nullopt;
  const auto units = static_cast<std::int64_t>(*size);
  return number.negative ? -units : units;
}

double from_units(std::int64_t units, int exponent) {
  if (exponent == 0 || units == 0) return static_cast<double>(units);
  const Decimal number{units < 0, std::to_string(std::abs(units)), exponent};
  return to_double(number).value_or(units < 0 ? -HUGE_VAL : HUGE_VAL);
}

std::optional<double> parse_number(std::string_view text) {
  const std::optional<Decimal> number = parse_decimal(text);
  return number ? to_double(*number) : std::nullopt;
}

std::optional<Fraction> parse_fraction(std::string_view text) {
  const std::size_t slash = text.find('/');
  const std::optional<Decimal> numerator = parse_decimal(text.substr(0, slash));
  if (!numerator) return std::nullopt;
  if (slash == std::string_view::npos) return Fraction{*numerator};
  const std::optional<Decimal> denominator = parse_decimal(text.substr(slash + 1));
  const bool is_positive = denominator && !denominator->negative && !denominator->digits.empty();
  if (!is_positive || text.find('%') != std::string_view::npos) return std::nullopt;
  return Fraction{*numerator, *denominator};
}

std::optional<double> parse_number_or_fraction(std::string_view text) {
  if (text.find('/') == std::string_view::npos) return parse_number(text);
  const std::optional<Fraction> fraction = parse_fraction(text);
  if (!fraction) return std::nullopt;
  const double quotient =
      to_double(fraction->numerator).value_or(NAN) / to_double(fraction->denominator).value_or(NAN);
  // Adding 0 takes the sign from a quotient that has rounded to -0.
  return std::isfinite(quotient) ? std::optional(quotient + 0.0) : std::nullopt;
}

std::optional<bool> parse_bool(std::string_view text) {
  // A spreadsheet saves TRUE and FALSE in its user's language.
  constexpr auto kTrue =
      std::to_array<std::string_view>({"true", "yes", "on", "y", "t", "hit", "success", "wahr",
                                       "vrai", "verdadero", "vero", "waar"});
  constexpr auto kFalse = std::to_array<std::string_view>(
      {"false", "no", "off", "n", "f", "miss", "failure", "falsch", "faux", "falso", "onwaar"});
  const std::string word = lowered(trimmed(text));
  if (std::ranges::count(kTrue, word) > 0) return true;
  if (std::ranges::count(kFalse, word) > 0) return false;
  const std::optional<std::uint64_t> number = parse_count(word);
  return number && *number <= 1 ? std::optional(*number == 1) : std::nullopt;
}

std::optional<std::uint64_t> parse_count(std::string_view text) {
  const std::optional<Decimal> number = parse_decimal(text);
  if (!number || (number->negative && !number->digits.empty())) return std::nullopt;
  return magnitude(*number, 0);
}

std::string number_text(double value) {
  return value == 0 ? "0" : fmt::format("{}", value);
}

std::string range_text(double low, double high) {
  const auto end = [](double value) { return std::isfinite(value) ? number_text(value) : ""; };
  return end(low) + ".." + end(high);
}

std::string count_text(std::uint64_t count) {
  std::string text = std::to_string(count);
  for (auto at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(at, 1, ',');
  return text;
}

}  // namespace truehit
