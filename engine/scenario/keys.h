// What every object of a scenario has in common: a fixed set of keys, and room for remarks.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "engine/text/json.h"

namespace truehit {

// Whether `key` is `description`, `note` or `$schema`, which may stand anywhere.
bool is_remark(std::string_view key);

// Refuses a key that is neither a remark nor `known`.
void check_keys(JsonValue object, std::initializer_list<std::string_view> known);

// A string, or a list of them as lines.
std::string read_lines(JsonValue json);

// The object's `description` and `note`, a line each.
std::string read_remarks(JsonValue object);

}  // namespace truehit
