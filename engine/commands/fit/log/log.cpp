#include "engine/commands/fit/log/log.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "engine/commands/fit/log/records.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

bool means_the_same(std::string_view cell, std::string_view wanted) {
  if (column_key(cell) == column_key(wanted) && !parse_number(cell)) return true;
  const DecimalMark mark = decimal_mark_shown(cell);
  const std::string plain =
      mark == DecimalMark::kUnknown ? std::string(cell) : plain_number(cell, mark);
  if (parse_number(plain) && parse_number(wanted))
    return parse_number(plain) == parse_number(wanted);
  return parse_bool(plain) && parse_bool(plain) == parse_bool(wanted);
}

// The values that `where` wants in one column.
struct Filter {
  std::vector<std::string> wanted;
  std::unordered_map<std::string, bool> verdicts;  // by cell, since matching one is slow

  bool passes(const std::string& cell) {
    const auto [verdict, is_new] = verdicts.try_emplace(cell);
    if (is_new) {
      verdict->second = std::ranges::any_of(
          wanted, [&](const std::string& value) { return means_the_same(cell, value); });
    }
    return verdict->second;
  }
};

class LogBuilder {
 public:
  LogBuilder(Log& log, const logs::Record& header, const LogRequest& request)
      : log_(log), headers_(header.cells), most_rows_(request.most_rows) {
    const logs::Header known(header, request);
    known.check_renamed();
    log_.outcome = keep(known.outcome());
    for (const std::string& input : request.inputs) {
      const std::optional<std::size_t> column = known.find_input(input);
      if (column && keep(*column) != log_.outcome) log_.columns[keep(*column)].input = input;
    }
    if (const std::optional<std::size_t> column = known.find(kTrialsColumn)) {
      const std::size_t kept = keep(*column);
      if (kept != log_.outcome && log_.columns[kept].input.empty()) log_.trials = kept;
    }
    for (const std::string& by : request.by) {
      const std::size_t kept = keep(known.named_by("by", by));
      if (std::ranges::count(log_.by, kept) == 0) log_.by.push_back(kept);
    }
    for (const auto& [column, value] : request.where) {
      filters_[known.named_by("where", column)].wanted.push_back(value);
    }
    simulated_ = known.find(kSimulatedColumn);

    for (std::size_t column = 0; column < headers_.size(); ++column) {
      if (kept_.contains(column) || filters_.contains(column) || column == simulated_) {
        needed_width_ = column + 1;
      } else if (!headers_[column].empty()) {
        log_.facts.ignored_columns.push_back(headers_[column]);
      }
    }
    log_.codes = DistinctRows(log_.columns.size());
    codes_of_cells_.resize(log_.columns.size());
    codes_.resize(log_.columns.size());
  }

  void add(const logs::Record& record) {
    LogFacts& facts = log_.facts;
    if (facts.rows + facts.filtered_out == most_rows_) {
      throw InputError(Place{facts.name}, fmt::format("too long: the limit for a log is {} rows.",
                                                      count_text(most_rows_)));
    }
    check_width(record);
    for (auto& [column, filter] : filters_) {
      if (filter.passes(record.cells[column])) continue;
      ++facts.filtered_out;
      return;
    }
    refuse_total(record);
    ++facts.rows;
    if (simulated_ && !record.cells[*simulated_].empty()) ++facts.simulated;
    for (std::size_t i = 0; i < codes_.size(); ++i) {
      LogColumn& column = log_.columns[i];
      const std::string& cell = record.cells[column.number - 1];
      const auto [code, is_new] = codes_of_cells_[i].try_emplace(cell, column.cells.size());
      if (is_new) column.cells.push_back({cell, record.line});
      codes_[i] = code->second;
    }
    const std::uint32_t row = log_.codes.add(codes_);
    if (row == log_.rows.size()) log_.rows.push_back({static_cast<std::uint32_t>(record.line), 0});
    ++log_.rows[row].copies;
  }

 private:
  std::size_t keep(std::size_t column) {
    const auto [place, is_new] = kept_.try_emplace(column, log_.columns.size());
    if (is_new) log_.columns.push_back({.number = column + 1, .header = headers_[column]});
    return place->second;
  }

  [[noreturn]] void fail(const logs::Record& record, std::size_t column, Message message,
                         Message hint = {}) const {
    log_.fail(record.line, {column + 1, column < headers_.size() ? headers_[column] : ""},
              {.message = std::move(message), .hint = std::move(hint)});
  }

  void check_width(const logs::Record& record) const {
    const std::vector<std::string>& cells = record.cells;
    if (cells.size() < needed_width_) {
      fail(record, cells.size(),
           fmt::format("the row ends after {} of the header's {} cells.", cells.size(),
                       headers_.size()));
    }
    for (std::size_t column = headers_.size(); column < cells.size(); ++column) {
      if (cells[column].empty()) continue;
      fail(record, column, backticked(cells[column]) + " is past the header's last column.",
           "A cell that holds the separator needs quotes.");
    }
  }

  // Under a table of counts, a spreadsheet's row of totals could pass for one more group.
  void refuse_total(const logs::Record& record) const {
    if (!log_.trials || kept_.contains(0) || std::ranges::count(record.cells, "") == 0) return;
    const std::string label = column_key(record.cells.front());
    if (label == "total" || label == "totals" || label == "grand_total" || label == "sum" ||
        label == "合計") {
      fail(record, 0, "a row of totals would count every attempt twice.", "Delete it.");
    }
  }

  Log& log_;
  const std::vector<std::string>& headers_;
  std::size_t most_rows_;
  std::map<std::size_t, std::size_t> kept_;  // from a column of the file to its index in the log
  std::map<std::size_t, Filter> filters_;
  std::optional<std::size_t> simulated_;
  std::size_t needed_width_ = 0;
  std::vector<std::unordered_map<std::string, std::uint32_t>> codes_of_cells_;
  std::vector<std::uint32_t> codes_;  // of the row at hand
};

// The decimal mark that the log's numbers show. If they show neither or both, it is a point, unless
// a semicolon separates the cells or a number holds a comma.
DecimalMark decimal_mark_of(const Log& log, char separator) {
  std::set<DecimalMark> shown;
  bool has_comma = separator == ';';
  for (const LogColumn& column : log.columns) {
    for (const LogColumn::Cell& cell : column.cells) {
      shown.insert(decimal_mark_shown(cell.text));
      has_comma = has_comma || (cell.text.find(',') != std::string::npos &&
                                parse_number(plain_number(cell.text, DecimalMark::kPoint)));
    }
  }
  shown.erase(DecimalMark::kUnknown);
  if (shown.size() == 1) return *shown.begin();
  return has_comma ? DecimalMark::kUnknown : DecimalMark::kPoint;
}

}  // namespace

void Log::fail(std::size_t line, const LogColumn& column, Diagnostic fault) const {
  const std::string header = column.header.empty() ? "" : " (" + backticked(column.header) + ")";
  fault.place = {facts.name, line};
  fault.message = fmt::format("column {}{}: ", column.number, header) + fault.message;
  throw InputError(std::vector{std::move(fault)});
}

Log read_log(std::string_view text, const LogRequest& request, const Control& control) {
  if (trimmed(text).empty()) throw InputError(Place{request.name}, "the log is empty.");
  Log log{.facts = {request.name}, .decimal_mark = request.decimal_mark};
  std::optional<logs::Records> records = logs::json_records(text, control, log.facts);
  if (!records) records = logs::delimited_records(text, request, log.facts);

  LogBuilder builder(log, records->header, request);
  ProgressReporter progress(control);
  logs::Record record;
  for (std::uint64_t rows = 0; records->next(record); ++rows) {
    builder.add(record);
    if (rows % 1024 != 0) continue;
    control.throw_if_stopped();
    progress.offer([&] { return Progress{"row", rows}; });
  }
  if (log.rows.empty()) {
    throw InputError(Place{request.name}, log.facts.filtered_out > 0
                                              ? "no row passes " + setting("where") + "."
                                              : "there are no rows under the header.");
  }
  if (log.decimal_mark == DecimalMark::kUnknown)
    log.decimal_mark = decimal_mark_of(log, records->separator);
  return log;
}

}  // namespace truehit
