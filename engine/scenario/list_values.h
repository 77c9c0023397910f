// The value of a list input, to and from the flat form of InputValue::cells.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/rule/tree.h"
#include "engine/text/json.h"

namespace truehit {

std::vector<double> read_list(const Rule& rule, const Input& input, JsonValue json);
std::vector<double> parse_list(const Rule& rule, const Input& input, std::string_view text);

// The cells of `[1, 2]` or `[[1], []]`. Nothing for an expression that has to be worked out.
std::optional<std::vector<double>> written_list(const Expr& expr);

// Compact JSON.
std::string list_text(const Rule& rule, const Input& input, const std::vector<double>& cells);

}  // namespace truehit
