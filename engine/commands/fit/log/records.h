// The rows of a CSV, TSV or JSON Lines file, as cells of text.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace truehit::logs {

struct Record {
  std::size_t line = 0;            // where it starts, from 1
  std::vector<std::string> cells;  // without quotes, and without the space around them
};

// Each fault is an InputError that starts with "name:line".
class Records {
 public:
  virtual ~Records() = default;

  // The next row that is not empty. False at the end.
  virtual bool next(Record& record) = 0;

  Record header;
  char separator = ',';
};

// How sure it is that these cells are the header, or 0 if they cannot be.
using HeaderScore = std::function<std::size_t(std::span<const std::string> cells)>;

// The header is the best of the first lines under any separator, and what is above it is a title.
// If none scores, it is the widest. Both read from `text`, which must outlive them.
std::unique_ptr<Records> delimited_records(std::string_view name, std::string_view text,
                                           const HeaderScore& score);

bool starts_with_object(std::string_view text);

// JSON Lines, or a list of objects.
// The header is every key that the file has. Those of nested objects are joined with dots.
std::unique_ptr<Records> json_records(std::string_view name, std::string_view text);

}  // namespace truehit::logs
