#include "engine/text/number_format.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/text/numbers.h"

namespace truehit {
namespace {

// The power of ten of the leading digit.
int decade_of(double value) {
  return static_cast<int>(std::floor(std::log10(std::abs(value))));
}

bool needs_exponent(double value) {
  return value != 0 && (std::abs(value) < 1e-5 || std::abs(value) >= 1e12);
}

// "1.2e-9" rather than "1.20000e-09".
std::string exponent_text(double value, int digits) {
  const std::string text = fmt::format("{:.{}e}", value, digits - 1);
  const std::size_t e = text.find('e');
  return fmt::format("{}e{}", text.substr(0, text.find_last_not_of("0.", e - 1) + 1),
                     std::stoi(text.substr(e + 1)));
}

}  // namespace

std::string percent_text(double chance, int decimals) {
  constexpr int kMostDecimals = 8;
  if (chance == 0) return "0%";
  if (chance == 1) return "100%";
  if (chance < 0 || chance > 1) {  // only a wrong formula gives these
    const std::string text = rounded_text(100 * chance, decimals + 3);
    return (text == "100" ? ">100" : text) + '%';
  }
  // The solver holds a chance too small for a double at 1e-300, and may add up many such.
  if (chance < 1e-280) return "<1e-278%";
  if (needs_exponent(100 * chance)) return exponent_text(100 * chance, 2) + '%';
  const int needed = 1 - decade_of(100 * std::min(chance, 1 - chance));
  if (needed > kMostDecimals) return ">99.9999999%";
  return fmt::format("{:.{}f}%", 100 * chance, std::max(decimals, needed));
}

std::string percent_text(Interval interval, int decimals) {
  if (interval.low <= 0 && interval.high >= 1) return "any";
  if (interval.low <= 0) return "< " + percent_text(interval.high, decimals);
  std::string low = percent_text(interval.low, decimals);
  if (interval.high >= 1) return low.starts_with('>') ? low : "> " + low;
  low.pop_back();
  return low + " to " + percent_text(interval.high, decimals);
}

std::string plain_percent_text(double chance) {
  return rounded_text(100 * chance, 14) + '%';
}

std::string rounded_text(double value, int digits) {
  if (value == 0) return "0";
  if (!std::isfinite(value)) return fmt::format("{}", value);
  if (needs_exponent(value)) return exponent_text(value, digits);
  std::string text = fmt::format("{:.{}f}", value, std::max(0, digits - 1 - decade_of(value)));
  if (text.find('.') != std::string::npos) {
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
  }
  return text;
}

std::string measured_text(double value, double error) {
  constexpr int kMostDigits = 10;
  if (error <= 0 || !std::isfinite(error)) return rounded_text(value);
  const double size = std::max(std::abs(value), error);
  const int digits = std::min(decade_of(size) - decade_of(error) + 2, kMostDigits);
  if (needs_exponent(size)) return rounded_text(value, digits);
  const std::string text = fmt::format("{:.{}f}", value, std::max(0, digits - 1 - decade_of(size)));
  const bool is_negative_zero =
      text.starts_with('-') && text.find_first_not_of("-0.") == std::string::npos;
  return text.substr(is_negative_zero ? 1 : 0);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count_text(count), noun, count == 1 ? "" : "s");
}

std::string rough_count_text(double count) {
  if (count < 1e6) return count_text(static_cast<std::uint64_t>(count));
  double scaled = count / 1e3;
  for (const char* name : {"million", "billion", "trillion"}) {
    scaled /= 1e3;
    if (scaled < 999.5) return rounded_text(scaled, 3) + ' ' + name;
  }
  return rounded_text(count, 3);
}

std::string duration_text(double seconds) {
  if (seconds < 9.995 && seconds != std::round(seconds)) return fmt::format("{:.2f} s", seconds);
  if (seconds >= 100 * 3600) return rough_count_text(std::round(seconds / 86400)) + " days";
  const auto whole = std::lround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace truehit
