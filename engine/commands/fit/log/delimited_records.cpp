#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "engine/commands/fit/log/records.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit::logs {
namespace {

constexpr std::size_t kMostTitleLines = 100;
constexpr std::size_t kMostHeaderBytes = std::size_t{1} << 18;

// RFC 4180, but with any separator, and a quote inside a bare cell is just a character.
struct CellReader {
  std::string_view rest;
  char separator = ',';
  std::size_t line = 1;

  // False if a quote is never closed. Its cell is then the record's last.
  bool read(Record& record) {
    record.line = line;
    record.cells.clear();
    for (bool more = true; more;) {
      std::string& cell = record.cells.emplace_back();
      while (rest.starts_with(' ')) rest.remove_prefix(1);
      if (rest.starts_with('"') && !take_quoted(cell)) return false;
      std::size_t end = 0;
      while (end < rest.size() && rest[end] != separator && rest[end] != '\n') ++end;
      cell.append(rest.substr(0, end));
      if (const std::string_view bare = trimmed(cell); bare.size() != cell.size()) {
        cell = std::string(bare);
      }
      more = end < rest.size() && rest[end] == separator;
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
    ++line;
    return true;
  }

  bool take_quoted(std::string& cell) {
    for (;;) {
      const std::size_t close = rest.find('"', 1);
      if (close == std::string_view::npos) return false;
      cell.append(rest.substr(1, close - 1));
      rest.remove_prefix(close + 1);
      if (!rest.starts_with('"')) break;
      cell += '"';
    }
    line += static_cast<std::size_t>(std::ranges::count(cell, '\n'));
    return true;
  }

  // The next row, read no further than a header could reach.
  Record peek() const {
    Record record;
    CellReader{rest.substr(0, kMostHeaderBytes), separator, line}.read(record);
    return record;
  }
};

std::ptrdiff_t filled_cells(const Record& row) {
  return std::ssize(row.cells) - std::ranges::count_if(row.cells, &std::string::empty);
}

// A Markdown fence counts as a comment, for a log that was pasted from a page.
bool is_comment(const Record& row) {
  const std::string& first = row.cells.front();
  return (first.starts_with("# ") || first == "```") && filled_cells(row) == 1;
}

// Whether the next row's cell in `column` could be an outcome, not a name. So it could if it is a
// word such as `hit`, and the first different cell under it is another, such as `miss`.
bool could_be_outcome(CellReader reader, std::size_t column, const LogRequest& request) {
  const std::string name = reader.peek().cells[column];
  if (!find_name(request.outcome_words, name)) return false;
  for (Record row; !reader.rest.empty() && reader.read(row);) {
    row.cells.resize(std::max(row.cells.size(), column + 1));
    const std::string& cell = row.cells[column];
    if (!cell.empty() && cell != name && !is_comment(row))
      return find_name(request.outcome_words, cell).has_value();
  }
  return true;
}

// Whether a row seems to lie within a table: it holds a number, or a row above could head it.
bool is_within_table(const CellReader& at, std::size_t column, std::span<const CellReader> above) {
  const Record row = at.peek();
  const auto is_number = [](const std::string& cell) { return parse_number(cell).has_value(); };
  const auto could_head = [&](const CellReader& other) {
    const Record top = CellReader{other.rest, at.separator}.peek();
    return other.line < at.line && column < top.cells.size() && !top.cells[column].empty() &&
           !is_comment(top) && (filled_cells(top) > 1 || filled_cells(row) == 1);
  };
  return std::ranges::any_of(row.cells, is_number) || std::ranges::any_of(above, could_head);
}

// The header is the first row that names the outcome and an input or `trials`, or else the first
// that names the outcome. The separator is the one that makes it do so.
CellReader find_header(std::string_view text, const LogRequest& request) {
  std::vector<CellReader> rows;
  for (std::size_t line = 1; line <= kMostTitleLines + 1 && !text.empty(); ++line) {
    for (const char separator : {'\t', ';', '|', ','}) {
      const CellReader at{text, separator, line};
      const Record row = at.peek();
      if (row.cells.size() == 1 && separator != ',') continue;
      if (Header(row, request).names_outcome_and_more()) return at;
      rows.push_back(at);
    }
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
  for (const CellReader& at : rows) {
    const std::optional<std::size_t> column = Header(at.peek(), request).find_outcome();
    if (!column) continue;
    if (!could_be_outcome(at, *column, request) || !is_within_table(at, *column, rows)) return at;
    throw InputError(
        {request.name, at.line},
        fmt::format("no column holds the outcome {}: this row looks like an attempt, not a header.",
                    backticked(request.outcome)),
        "Name the column that does with " +
            setting("column", "HEADER=" + printable(request.outcome)) +
            ". If this row is the header, start the lines above it with `# `.");
  }
  // With no header, the widest row is the one whose names the error should suggest.
  return std::ranges::max(rows, {}, [](const CellReader& at) { return filled_cells(at.peek()); });
}

}  // namespace

Records delimited_records(std::string_view text, const LogRequest& request, LogFacts& facts) {
  const auto read = [&facts](CellReader& reader, Record& record) {
    if (reader.read(record)) return;
    throw InputError({facts.name, reader.line},
                     fmt::format("column {}: this quote is never closed.", record.cells.size()));
  };
  CellReader reader = find_header(text, request);
  facts.title_lines = reader.line - 1;

  // Files that were joined end to end repeat their header. In a log of one column of `hit` and
  // `miss`, though, a row that equals the header is an attempt.
  const Record top = reader.peek();
  const std::optional<std::size_t> outcome = Header(top, request).find_outcome();
  const bool may_repeat =
      filled_cells(top) > 1 || !outcome || !could_be_outcome(reader, *outcome, request);

  Record header;
  read(reader, header);
  const auto next = [=, &facts](Record& record) mutable {
    while (!reader.rest.empty()) {
      read(reader, record);
      if (std::ranges::all_of(record.cells, &std::string::empty)) {
        ++facts.empty_rows;
      } else if (may_repeat && record.cells == header.cells) {
        ++facts.repeated_headers;
      } else if (is_comment(record)) {
        ++facts.comments;
      } else {
        return true;
      }
    }
    return false;
  };
  return {header, next, reader.separator};
}

}  // namespace truehit::logs
