// Inputs' values to and from the text that scenarios, logs and reports hold.
#pragma once

#include <string>
#include <string_view>

#include "engine/rule/inputs.h"
#include "engine/rule/tree.h"
#include "engine/scenario/scalars.h"
#include "engine/text/json.h"

namespace truehit {

// Reads "20", "20.0", "85%", "1/3", "true", "yes", a choice in any letter case, or JSON for a list.
// Throws an InputError that says what was expected. The caller adds where the text came from.
InputValue parse_input(const Rule& rule, const Input& input, std::string_view text,
                       Fractions fractions = Fractions::kTaken);

// As parse_input(), from a JSON value, whose place an error names.
InputValue read_input(const Rule& rule, const Input& input, JsonValue json);

// The shortest text that reads back as the same value: 20, 0.85, true, normal, [{"type":5}].
std::string input_text(const Rule& rule, const Input& input, const InputValue& value);
std::string scalar_text(const Rule& rule, const ScalarType& type, double value);

}  // namespace truehit
