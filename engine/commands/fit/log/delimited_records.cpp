#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "engine/commands/fit/log/records.h"
#include "engine/text/error.h"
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
};

CellReader find_header(std::string_view text, const HeaderScore& score) {
  CellReader best{text};
  std::tuple<std::size_t, std::size_t> best_rank;
  Record record;
  for (std::size_t line = 1; line <= kMostTitleLines && !text.empty(); ++line) {
    const auto rank_above = best_rank;
    for (const char separator : {',', '\t', ';', '|'}) {
      if (!CellReader{text.substr(0, kMostHeaderBytes), separator}.read(record)) continue;
      const std::tuple rank(score(record.cells), record.cells.size());
      if (rank <= best_rank ||
          (std::get<0>(rank) > 0 && std::get<0>(rank) == std::get<0>(rank_above))) {
        continue;
      }
      best = {text, separator, line};
      best_rank = rank;
    }
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
  return best;
}

class DelimitedRecords : public Records {
 public:
  DelimitedRecords(std::string_view name, CellReader reader) : name_(name), reader_(reader) {
    separator = reader.separator;
    read(header);
  }

  bool next(Record& record) override {
    while (!reader_.rest.empty()) {
      read(record);
      if (holds_data(record.cells)) return true;
    }
    return false;
  }

 private:
  void read(Record& record) {
    if (reader_.read(record)) return;
    throw InputError(fmt::format("{}:{}: column {}: this quote is never closed.", name_,
                                 reader_.line, record.cells.size()));
  }

  // Files that were joined end to end repeat their header.
  bool holds_data(const std::vector<std::string>& cells) const {
    const bool is_remark =
        cells.size() == 1 && (cells.front().starts_with("# ") || cells.front() == "```");
    return !is_remark && cells != header.cells && !std::ranges::all_of(cells, &std::string::empty);
  }

  std::string name_;
  CellReader reader_;
};

}  // namespace

std::unique_ptr<Records> delimited_records(std::string_view name, std::string_view text,
                                           const HeaderScore& score) {
  return std::make_unique<DelimitedRecords>(name, find_header(text, score));
}

}  // namespace truehit::logs
