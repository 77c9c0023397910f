// The numbers and names in a log's cells, as spreadsheets write them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace truehit {

enum class DecimalMark : std::uint8_t { kUnknown, kPoint, kComma };

// The mark that a number can only have been written with: "0,5" and "1.234,5" show a comma, and
// "1,234" shows nothing.
DecimalMark decimal_mark_shown(std::string_view cell);

// A number with a point for decimals and nothing between its thousands. Other text is unchanged.
// Throws an InputError for one such as "1,234", unless `mark` says how to read it.
std::string plain_number(std::string_view cell, DecimalMark mark);

// What a column's name is matched by: "Target Luck", "target_luck" and "target.luck" have one key.
std::string column_key(std::string_view name);

// The index of `name`, or else of the first of `names` that has its key.
std::optional<std::size_t> find_name(std::span<const std::string> names, std::string_view name);

}  // namespace truehit
