// The values of a sweep, as a file or the setting `set` gives them, to an axis.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "engine/rule/tree.h"
#include "engine/scenario/axis.h"
#include "engine/text/json.h"

namespace truehit::scenario {

// A list of values, or {"from", "to", "step"}.
Axis read_axis(const Rule& rule, std::size_t input, JsonValue json);

// "0,8,16", "10..50", "10..50:5" or "0..1:1/3". Nothing if the text is a single value.
std::optional<Axis> parse_axis(const Rule& rule, std::size_t input, std::string_view text);

}  // namespace truehit::scenario
