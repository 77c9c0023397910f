#include "engine/commands/fit/log/log.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>
#include <unordered_map>

#include "engine/commands/fit/log/records.h"
#include "engine/commands/fit/log/sum_rows.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

// The values that `where` wants in one column.
struct Filter {
  std::vector<std::string> wanted;
  std::unordered_map<std::string, bool> verdicts;  // by cell, since matching one is slow
};

class LogBuilder {
 public:
  // `sums` are the indices, among the rows that `where` passes, of those to leave out.
  LogBuilder(Log& log, const logs::Records& records, const LogRequest& request,
             std::span<const std::size_t> sums)
      : log_(log),
        request_(request),
        headers_(records.header.cells),
        separator_(records.separator),
        sums_(sums) {
    const logs::Header known(records.header, request);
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
      const std::size_t kept = keep(selector(known, "by", by));
      if (std::ranges::count(log_.by, kept) == 0) log_.by.push_back(kept);
    }
    for (const auto& [column, value] : request.where) {
      filters_[selector(known, "where", column)].wanted.push_back(value);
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
    if (facts.rows + facts.filtered_out == request_.most_rows) {
      throw InputError(Place{facts.name}, fmt::format("too long: the limit for a log is {} rows.",
                                                      count_text(request_.most_rows)));
    }
    check_width(record);
    // Every filter sees every row, so that a value which no cell has can be told.
    bool is_wanted = true;
    for (auto& [column, filter] : filters_)
      is_wanted = passes(filter, record.cells[column]) && is_wanted;
    if (!is_wanted) {
      ++facts.filtered_out;
      return;
    }
    if (!sums_.empty() && sums_.front() == facts.rows + facts.sum_lines.size()) {
      sums_ = sums_.subspan(1);
      facts.sum_lines.push_back(record.line);
      return;
    }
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
    file_rows.emplace_back(row, logs::label_of(record.cells, request_.choices));
  }

  void warn_of_unmatched_values(const Control& control) const {
    for (const auto& [column, filter] : filters_) {
      for (const std::string& value : filter.wanted) {
        if (filter.verdicts.contains(value)) continue;
        const auto matches = [&](const auto& verdict) {
          return verdict.second && means_the_same(verdict.first, value);
        };
        if (std::ranges::any_of(filter.verdicts, matches)) continue;
        control.warn(setting("where") +
                     fmt::format(": no row has {} in the column {}.",
                                 value.empty() ? "an empty cell" : backticked(value),
                                 backticked(headers_[column])));
      }
    }
  }

  std::vector<logs::FileRow> file_rows;

 private:
  // The column that a setting chooses or groups the rows by.
  std::size_t selector(const logs::Header& known, const char* setting_name,
                       const std::string& name) {
    const std::size_t column = known.named_by(setting_name, name);
    if (column == known.outcome()) {
      throw InputError(
          setting(setting_name) +
              fmt::format(" names the outcome {}, and rows that are picked by their own outcome "
                          "cannot test its chance.",
                          backticked(request_.outcome)),
          "Name another column, or test another output with " + setting("outcome") + ".");
    }
    const std::optional<std::string> output = known.output_in(column);
    if (output && std::ranges::count(log_.facts.given, *output) == 0) {
      log_.columns[keep(column)].input = std::string(kOutputPrefix) + *output;
      log_.facts.given.push_back(*output);
    }
    return column;
  }

  bool passes(Filter& filter, const std::string& cell) const {
    const auto [verdict, is_new] = filter.verdicts.try_emplace(cell);
    if (is_new) {
      verdict->second = std::ranges::any_of(
          filter.wanted, [&](const std::string& value) { return means_the_same(cell, value); });
    }
    return verdict->second;
  }

  // The other rows have not yet shown the decimal mark, so the separator stands in for them.
  bool means_the_same(const std::string& cell, const std::string& wanted) const {
    if (cell == wanted) return true;
    DecimalMark mark = request_.decimal_mark;
    if (mark == DecimalMark::kUnknown) {
      if (parse_number(cell) && parse_number(cell) == parse_number(wanted)) {
        return have_one_meaning({cell, wanted});
      }
      mark = separator_ == ';' ? DecimalMark::kComma : DecimalMark::kPoint;
    }
    return have_one_meaning(
        {plain_number(cell, mark), parse_number(wanted) ? wanted : plain_number(wanted, mark)});
  }

  bool have_one_meaning(const std::array<std::string, 2>& plain) const {
    const std::vector<CellMeaning> meanings = meanings_of(plain, request_.choices);
    return meanings.front() == meanings.back();
  }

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

  Log& log_;
  const LogRequest& request_;
  const std::vector<std::string>& headers_;
  char separator_;
  std::span<const std::size_t> sums_;        // those still to come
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

// Reads every row but `sums`, and gives them in the order of the file.
std::vector<logs::FileRow> read_rows(std::string_view text, const LogRequest& request,
                                     std::span<const std::size_t> sums, const Control& control,
                                     Log& log) {
  log = {.facts = {request.name}, .decimal_mark = request.decimal_mark, .choices = request.choices};
  std::optional<logs::Records> records = logs::json_records(text, control, log.facts);
  if (!records) records = logs::delimited_records(text, request, log.facts);

  LogBuilder builder(log, *records, request, sums);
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
  if (control.warn && sums.empty()) builder.warn_of_unmatched_values(control);
  if (log.decimal_mark == DecimalMark::kUnknown)
    log.decimal_mark = decimal_mark_of(log, records->separator);
  return std::move(builder.file_rows);
}

// One warning, at the first of `count` rows.
void warn_of_rows(const Control& control, Place first, std::size_t count, std::string_view what,
                  const char* hint) {
  if (!control.warn) return;
  const std::string others = count == 1 ? "" : fmt::format(" So it is with {} more.", count - 1);
  control.warn(
      Diagnostic{std::move(first), fmt::format("this row {}.{}", what, others), hint}.text());
}

// A tally has a row for the hits and another for the misses. Read as groups, it has too few hits.
bool looks_like_tally(const Log& log) {
  if (!log.trials) return false;
  bool has_hit = false;
  for (const LogColumn::Cell& cell : log.columns[log.outcome].cells) {
    if (cell.text.empty()) continue;
    const std::optional<bool> truth = parse_bool(cell.text);
    const double hits = truth ? static_cast<double>(*truth) : parse_number(cell.text).value_or(-1);
    if (hits != 0 && hits != 1) return false;
    has_hit = has_hit || hits == 1;
  }
  return has_hit && std::ranges::any_of(log.columns[*log.trials].cells, [](const auto& cell) {
           return parse_number(cell.text).value_or(0) > 1;
         });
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
  Log log;
  const std::vector<logs::FileRow> rows = read_rows(text, request, {}, control, log);
  if (control.warn && request.is_rate && looks_like_tally(log)) {
    control.warn(Diagnostic{
        Place{request.name},
        fmt::format("{} is read as the number of hits in a row's `trials`, but it is only 0 or 1.",
                    backticked(log.columns[log.outcome].header)),
        "If it says whether all of them hit, multiply it by `trials`."}
                     .text());
  }
  const logs::SumRows sums = logs::find_sum_rows(log, rows, request.is_rate);
  if (!sums.doubtful.empty()) {
    warn_of_rows(control, {request.name, log.rows[rows[sums.doubtful.front()].row].line},
                 sums.doubtful.size(), "may sum up other rows, but it is counted as attempts",
                 "If it is a row of sums, delete it.");
  }
  if (sums.sure.empty()) return log;

  // The cells of a row of sums must not be left behind, so the log is read again without them.
  read_rows(text, request, sums.sure, control, log);
  warn_of_rows(control, {request.name, static_cast<std::size_t>(log.facts.sum_lines.front())},
               sums.sure.size(), "sums up other rows, so it is left out",
               "If it is a real one, move it up or down among the rows, and take away any label "
               "such as Total.");
  return log;
}

}  // namespace truehit
