#include "engine/methods/tally/moments.h"

#include <algorithm>
#include <array>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <sstream>

#include "engine/text/error.h"

namespace truehit {
namespace tally {

using BigInt = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                             boost::multiprecision::et_off>;

// digits * 2^exponent. Sums and products of these are exact.
struct Dyadic {
  BigInt digits;
  int exponent = 0;
};

Dyadic dyadic(double value, int scale = 0) {
  int exponent = 0;
  const auto digits = static_cast<std::int64_t>(std::ldexp(std::frexp(value, &exponent), 53));
  if (digits == 0) return {};
  // Whole numbers all get the exponent 0, so that adding them shifts nothing.
  const int zeros = std::clamp(53 - exponent, 0, __builtin_ctzll(digits));
  return {digits >> zeros, exponent - 53 + zeros + scale};
}

Dyadic operator*(const Dyadic& a, const Dyadic& b) {
  return {a.digits * b.digits, a.exponent + b.exponent};
}

Dyadic operator+(const Dyadic& a, const Dyadic& b) {
  const int exponent = std::min(a.exponent, b.exponent);
  const auto aligned = [&](const Dyadic& x) -> BigInt {
    if (x.exponent == exponent) return x.digits;
    // Multiplies, because with a shift GCC 16 warns of an overflow that cannot happen.
    BigInt power_of_two;
    return x.digits * bit_set(power_of_two, x.exponent - exponent);
  };
  return {aligned(a) + aligned(b), exponent};
}

Dyadic operator-(const Dyadic& a, const Dyadic& b) {
  return a + Dyadic{-b.digits, b.exponent};
}

// The double nearest to numerator / denominator.
double nearest_quotient(const Dyadic& numerator, const BigInt& denominator) {
  if (numerator.digits == 0) return 0;
  BigInt top = abs(numerator.digits);
  BigInt bottom = denominator;
  // A quotient of 62 or 63 bits, whose last bit records a remainder, rounds as the true one does.
  const int shift = 62 + static_cast<int>(msb(bottom)) - static_cast<int>(msb(top));
  (shift > 0 ? top : bottom) <<= std::abs(shift);
  BigInt quotient;
  BigInt remainder;
  divide_qr(top, bottom, quotient, remainder);
  const auto bits = quotient.convert_to<std::uint64_t>() | (remainder == 0 ? 0 : 1);
  return numerator.digits.sign() *
         std::ldexp(static_cast<double>(bits), numerator.exponent - shift);
}

}  // namespace tally

using tally::BigInt;
using tally::dyadic;
using tally::Dyadic;

struct Moments::Sums {
  Dyadic values;
  Dyadic squares;
};

void Moments::add(std::span<const double> values) {
  if (values.empty()) return;
  // Scaling by a power of two keeps the squares from overflowing or underflowing.
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  const int scale = largest == 0 ? 0 : std::clamp(std::ilogb(largest), -1000, 1000);
  const double shrink = std::ldexp(1.0, -scale);
  const double origin = values[0] * shrink;
  std::array<double, 4> sums{};
  std::array<double, 4> squares{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double distance = values[i] * shrink - origin;
    sums[i % 4] += distance;
    squares[i % 4] += distance * distance;
  }
  add({values.size(), origin, (sums[0] + sums[1]) + (sums[2] + sums[3]),
       (squares[0] + squares[1]) + (squares[2] + squares[3]), scale});
}

void Moments::add(const BatchSums& batch) {
  if (batch.count == 0) return;
  const Dyadic sum = dyadic(batch.distances, batch.scale);
  const Dyadic first = dyadic(batch.origin, batch.scale);
  const Dyadic total = sum + first * Dyadic{batch.count};
  add(batch.count, {total, dyadic(batch.squares, 2 * batch.scale) + first * (sum + total)});
}

void Moments::add(std::span<const Histogram::Bin> bins) {
  // Most bins are small whole numbers. With 64 bits of counts, their squares add up within 128.
  boost::multiprecision::int128_t small_values = 0;
  boost::multiprecision::int128_t small_squares = 0;
  Sums sums;
  std::uint64_t count = 0;
  for (const Histogram::Bin& bin : bins) {
    count += bin.count;
    if (std::abs(bin.value) < 0x1p31 && bin.value == std::floor(bin.value)) {
      const auto whole = static_cast<std::int64_t>(bin.value);
      const auto total = boost::multiprecision::int128_t(bin.count) * whole;
      small_values += total;
      small_squares += total * whole;
      continue;
    }
    const Dyadic value = dyadic(bin.value);
    const Dyadic total = value * Dyadic{bin.count};
    sums = {sums.values + total, sums.squares + total * value};
  }
  if (count == 0) return;
  add(count, {sums.values + Dyadic{small_values}, sums.squares + Dyadic{small_squares}});
}

void Moments::add(std::uint64_t count, const Sums& sums) {
  sums_ = std::make_shared<const Sums>(
      sums_ ? Sums{sums_->values + sums.values, sums_->squares + sums.squares} : sums);
  count_ += count;
}

void Moments::merge(const Moments& other) {
  if (count_ == 0) {
    *this = other;
  } else if (other.count_ > 0) {
    add(other.count_, *other.sums_);
  }
}

double Moments::mean() const {
  return nearest_quotient(sums_->values, count_);
}

double Moments::variance() const {
  const Dyadic numerator = Dyadic{count_} * sums_->squares - sums_->values * sums_->values;
  return std::max(0.0, nearest_quotient(numerator, BigInt(count_) * (count_ - 1)));
}

std::string Moments::to_text() const {
  std::string text = std::to_string(count_);
  if (count_ == 0) return text;
  for (const Dyadic* sum : {&sums_->values, &sums_->squares}) {
    text += ' ' + sum->digits.str() + ' ' + std::to_string(sum->exponent);
  }
  return text;
}

Moments Moments::from_text(std::string_view text) {
  // The square of a double lies between 2^-2148 and 2^2048, so real sums stay well inside these.
  constexpr std::size_t kMaxLength = 4000;
  constexpr int kMaxExponent = 5000;
  Moments moments;
  std::istringstream in{std::string(text.substr(0, kMaxLength))};
  const auto read = [&](Dyadic& sum) {
    in >> sum.digits >> sum.exponent;
    return -kMaxExponent < sum.exponent && sum.exponent < kMaxExponent;
  };
  if (in >> moments.count_ && text.find_first_not_of("0123456789- ") == std::string_view::npos) {
    try {
      Sums sums;
      if (moments.count_ == 0 || (read(sums.values) && read(sums.squares))) {
        if (moments.count_ > 0) moments.sums_ = std::make_shared<const Sums>(sums);
        if (moments.to_text() == text) return moments;
      }
    } catch (const std::runtime_error&) {
      // Boost found no number there, which is reported below like any other damage.
    }
  }
  throw InputError("expected a count and two exact sums");
}

bool Moments::operator==(const Moments& other) const {
  if (count_ != other.count_) return false;
  return count_ == 0 || ((sums_->values - other.sums_->values).digits == 0 &&
                         (sums_->squares - other.sums_->squares).digits == 0);
}

}  // namespace truehit
