// One bool, number or choice from text. An error says what was expected, but not where.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/rule/tree.h"

namespace truehit {

// Whether "1/2" is a number. In a spreadsheet's cell it may be a date.
enum class Fractions : std::uint8_t { kTaken, kRefused };

}  // namespace truehit

namespace truehit::scenario {

// The type for a message, as in "a whole number from 0 to 100".
std::string type_in_words(const Rule& rule, const ScalarType& type);

// The choice spelled `text`, or else the one that differs from it only in letter case.
std::optional<Symbol> find_choice(const Rule& rule, std::span<const Symbol> choices,
                                  std::string_view text);
Symbol parse_choice(const Rule& rule, std::span<const Symbol> choices, std::string_view text);

// 100% is 1, not 100 points. This refuses a percent sign for an input that counts points: an `int`,
// or one with `percent` in its name.
void check_percent_sign(std::string_view name, const ScalarType& type, std::string_view text);

// The value of the input or field `name`.
double parse_scalar(const Rule& rule, std::string_view name, const ScalarType& type,
                    std::string_view text, Fractions fractions = Fractions::kTaken);

}  // namespace truehit::scenario
