// The rows of a CSV, TSV or JSON file, as cells of text, and what its columns stand for.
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

// A row read as the header. Columns count from 0. The row and the request must outlive it.
class Header {
 public:
  Header(const Record& row, const LogRequest& request);

  // For trying a row that may not be the header. Neither throws.
  std::optional<std::size_t> find_outcome() const;
  bool names_outcome_and_more() const;  // an input or `trials`

  // These throw an InputError if two columns would do.
  std::optional<std::size_t> find(std::string_view name) const;
  std::optional<std::size_t> find_input(const std::string& input) const;

  // Which of the request's other outputs a column holds, if any.
  std::optional<std::string> output_in(std::size_t column) const;

  // These also throw if no column does.
  std::size_t outcome() const;
  std::size_t named_by(const char* setting_name, std::string_view name) const;

  // Throws unless each renaming joins a header of the file to a name that means something.
  void check_renamed() const;

 private:
  std::optional<std::size_t> first(std::string_view name) const;

  const Record& row_;
  const LogRequest& request_;
  Place place_;
  std::vector<std::string> names_;  // of the columns, after renaming
  std::vector<std::string> keys_;   // of `names_`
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
