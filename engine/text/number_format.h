// Numbers as people read them, the same in any locale.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/text/interval.h"

namespace truehit {

// A chance as "98.889%". Only 0 gives "0%" and only 1 gives "100%": a chance that is merely near
// them gets more decimals, enough to show two digits of its distance.
std::string percent_text(double chance, int decimals);

// "98.884 to 98.897%", or "< 0.00004%" or "> 99.99996%" for an interval that reaches an end.
std::string percent_text(Interval interval, int decimals);

// A chance that someone chose, such as a target: "90%", "12.5%".
std::string plain_percent_text(double chance);

// `value` rounded to `digits` significant digits, without trailing zeros. Whole digits are never
// dropped: the exponent form is kept for what is very large or very small.
std::string rounded_text(double value, int digits = 6);

// `value` to the place of the second digit of `error`, so that the last digits shown are the
// uncertain ones.
std::string measured_text(double value, double error);

// "1 case", "12,345 cases"
std::string counted(std::uint64_t count, std::string_view noun);

// "50,000", "10 million", "1.25 billion"
std::string rough_count_text(double count);

// "0.31 s", "42 s", "3 min 5 s", "2 h 10 min"
std::string duration_text(double seconds);

}  // namespace truehit
