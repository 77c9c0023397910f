// A rule's names and its inputs' values, to and from the text of scenarios, logs and reports.
// An error says what was expected. The caller adds where the text came from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/rule/tree.h"
#include "engine/text/json.h"

namespace truehit {

// The input's index in Rule::inputs.
std::optional<std::size_t> find_input(const Rule& rule, std::string_view name);

// The index of an input or an output. An unknown name is an InputError that suggests the nearest
// one.
std::size_t input_named(const Rule& rule, std::string_view name);
std::size_t output_named(const Rule& rule, std::string_view name);

// Whether "1/2" is a number. In a spreadsheet's cell it may be a date.
enum class Fractions : std::uint8_t { kTaken, kRefused };

// The type for a message, as in "a whole number from 0 to 100".
std::string type_in_words(const Rule& rule, const ScalarType& type);

// The choice spelled `text`, or else the one that differs from it only in letter case.
std::optional<Symbol> find_choice(const Rule& rule, std::span<const Symbol> choices,
                                  std::string_view text);
Symbol parse_choice(const Rule& rule, std::span<const Symbol> choices, std::string_view text);

// Merely to drop the sign would turn half of 380 HP into 50 HP.
inline constexpr std::string_view kPointsHint =
    "Work out how many points you mean, and write that number.";

// 100% is 1, not 100 points. This refuses a percent sign for an input that counts points: an `int`,
// a built-in rule's `real 0..100`, or one with `percent` in its name.
void check_percent_sign(const Rule& rule, std::string_view name, const ScalarType& type,
                        std::string_view text);

// The value of the input or field `name`.
double parse_scalar(const Rule& rule, std::string_view name, const ScalarType& type,
                    std::string_view text, Fractions fractions = Fractions::kTaken);

double read_scalar(const Rule& rule, std::string_view name, const ScalarType& type, JsonValue json);

// Reads "20", "20.0", "85%", "1/3", "true", "yes", a choice in any letter case, or JSON for a list.
InputValue parse_input(const Rule& rule, const Input& input, std::string_view text,
                       Fractions fractions = Fractions::kTaken);

// As parse_input(), from a JSON value, whose place an error names.
InputValue read_input(const Rule& rule, const Input& input, JsonValue json);

// The default, if it is a constant or a list of constants.
std::optional<InputValue> written_default(const Input& input);

// The shortest text that reads back as the same value: 20, 0.85, true, normal, [{"type":5}].
std::string input_text(const Rule& rule, const Input& input, const InputValue& value);
std::string scalar_text(const Rule& rule, const ScalarType& type, double value);

}  // namespace truehit
