// The rows of a CSV, TSV or JSON file, as cells of text.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/commands/fit/log/log.h"

namespace truehit::logs {

struct Record {
  std::size_t line = 0;            // where it starts, from 1
  std::vector<std::string> cells;  // without quotes, and without the space around them
};

// Refers to the arguments that it was made from, and counts in `facts` the rows that it skips.
struct Records {
  Record header;
  std::function<bool(Record&)> next;  // reads a row of data; false at the end
  char separator = ',';
};

Records delimited_records(std::string_view text, const LogRequest& request, LogFacts& facts);

// JSON Lines or a list of objects, or nothing if `text` is neither. The header is every key in the
// file, with those of nested objects joined by dots.
std::optional<Records> json_records(std::string_view text, const Control& control, LogFacts& facts);

}  // namespace truehit::logs
