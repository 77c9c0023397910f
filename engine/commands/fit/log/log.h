// A log of observed attempts: the columns that matter, with equal rows merged. Its cells are still
// text, so that one log serves rules whose inputs differ in type.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/commands/fit/log/distinct_rows.h"
#include "engine/evaluate/control.h"
#include "engine/text/error.h"

namespace truehit {

inline constexpr std::size_t kMaxLogRows = 10'000'000;
inline constexpr SizeLimit kLogLimit{std::size_t{2048} << 20, "a log"};

inline constexpr std::string_view kTrialsColumn = "trials";
inline constexpr std::string_view kSimulatedColumn = "simulated_by";  // empty in a real row
inline constexpr std::string_view kOutputPrefix = "output.";  // tells an output from an input

enum class DecimalMark : std::uint8_t { kUnknown, kPoint, kComma };

// What to read from a log.
struct LogRequest {
  using Pairs = std::vector<std::pair<std::string, std::string>>;

  std::string name;  // what errors and reports call the log
  std::string outcome;
  std::vector<std::string> outcome_words;  // `hit` and `miss`, or the outcome's choices
  bool is_rate = true;
  std::vector<std::string> inputs;   // the names that a column may have
  std::vector<std::string> outputs;  // the others that a draw reaches
  std::vector<std::string> choices;  // every word in quotes that the rules have
  Pairs renamed;                     // a header, and the name that it stands for
  Pairs where;                       // a column, and one of the values that a row needs
  std::vector<std::string> by;       // columns to group by
  DecimalMark decimal_mark = DecimalMark::kUnknown;
  std::size_t most_rows = kMaxLogRows;  // those that `where` leaves out count too
};

struct LogColumn {
  struct Cell {
    std::string text;
    std::size_t line = 0;  // the first line with this text
  };

  std::size_t number = 0;  // in the file, from 1
  std::string header;
  std::string input;        // the input that the column sets, if any
  std::vector<Cell> cells;  // without repeats
};

// What was read, and what was passed over.
struct LogFacts {
  std::string name;
  std::uint64_t rows = 0;       // used
  std::uint64_t simulated = 0;  // of those used
  std::uint64_t title_lines = 0;
  std::uint64_t empty_rows = 0;
  std::uint64_t repeated_headers = 0;
  std::uint64_t comments = 0;
  std::uint64_t filtered_out = 0;
  std::vector<std::uint64_t> sum_lines;  // of the rows that sum up others
  std::vector<std::string> ignored_columns;
  // The outputs whose columns choose or group the rows. Each sets the input `output.NAME`.
  std::vector<std::string> given;
};

struct Log {
  struct Row {
    std::uint32_t line = 0;  // of the first copy
    std::uint32_t copies = 0;
  };

  LogFacts facts;
  std::vector<LogColumn> columns;
  std::size_t outcome = 0;  // `outcome`, `trials` and `by` are indices in `columns`
  std::optional<std::size_t> trials;
  std::vector<std::size_t> by;
  DistinctRows codes;  // for each of `rows`, the index of its cell in each column's `cells`
  std::vector<Row> rows;
  DecimalMark decimal_mark = DecimalMark::kUnknown;
  std::vector<std::string> choices;  // the request's

  // Throws `fault` as "name:line: column 3 (`header`): message".
  [[noreturn]] void fail(std::size_t line, const LogColumn& column, Diagnostic fault) const;

  // parse(text) of each of a column's cells. An InputError from it gets the cell's place.
  template <class Parse>
  auto parse_cells(const LogColumn& column, const Parse& parse) const {
    std::vector<decltype(parse(std::string()))> values;
    values.reserve(column.cells.size());
    for (const LogColumn::Cell& cell : column.cells) {
      try {
        values.push_back(parse(cell.text));
      } catch (const InputError& error) {
        fail(cell.line, column, error.diagnostics().front());
      }
    }
    return values;
  }
};

// `text` is JSON if it starts with an object or a list of objects, and otherwise delimited cells.
Log read_log(std::string_view text, const LogRequest& request, const Control& control);

// The mark that a number can only have been written with: "0,5" and "1.234,5" show a comma, and
// "1,234" shows nothing.
DecimalMark decimal_mark_shown(std::string_view cell);

// A number with a point for decimals and nothing between its thousands. Other text is unchanged.
// Throws an InputError for one such as "1,234", unless `mark` says how to read it.
std::string plain_number(std::string_view cell, DecimalMark mark);

// What a cell stands for, however it is spelled. Numbers sort first, and yes and no are 1 and 0.
struct CellMeaning {
  bool is_word = false;
  double number = 0;
  std::string word;

  auto operator<=>(const CellMeaning&) const = default;
};

// Of the cells of one column, whose numbers are plain. They are read together, since `N` is no
// among `Y`s, but a name among other letters.
std::vector<CellMeaning> meanings_of(std::span<const std::string> cells,
                                     std::span<const std::string> choices);

// What a column's name is matched by: "Target Luck", "target_luck" and "target.luck" have one key.
std::string column_key(std::string_view name);

// The index of `name`, or else of the first of `names` that has its key.
std::optional<std::size_t> find_name(std::span<const std::string> names, std::string_view name);

}  // namespace truehit
