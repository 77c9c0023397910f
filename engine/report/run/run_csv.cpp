// A run as CSV, written as it comes unless it is sorted.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <sstream>
#include <utility>

#include "engine/commands/names.h"
#include "engine/commands/run/distribution_table.h"
#include "engine/commands/run/ranking.h"
#include "engine/report/formats.h"
#include "engine/report/run/findings.h"
#include "engine/text/csv_writer.h"
#include "engine/text/packing.h"
#include "engine/text/spool.h"
#include "engine/text/strings.h"

namespace truehit::report {
namespace {

constexpr auto kCaseColumns = std::to_array<std::string_view>({"id", "scenario"});
constexpr auto kFigureColumns = std::to_array<std::string_view>(
    {"output",    "choice",     "kind",     "n",      "empirical", "low",
     "high",      "exact",      "formula",  "z",      "p_value",   "verdict",
     "trials",    "seed",       "cut_off",  "passed", "reason",    "precision_reached",
     "range_low", "range_high", "moved_by", "note"});

constexpr auto kDistributionColumns = std::to_array<std::string_view>(
    {"output", "value", "chance", "at_least", "at_most", "bin_width", "basis", "passed", "reason"});
constexpr auto kRankColumns = std::to_array<std::string_view>(
    {"rank", "ranked_figure", "behind", "gap_to_first", "gap_to_previous"});

// A list of records is "level=99 luck=12; level=50 luck=40", and so an empty list is nothing.
std::string input_cell_text(const PlainValue& value) {
  const auto* list = std::get_if<PlainList>(&value);
  const auto is_record = [](const PlainValue& element) {
    return std::holds_alternative<PlainRecord>(element);
  };
  if (list == nullptr || !std::ranges::all_of(*list, is_record)) return plain_text(value);
  std::string text;
  for (const PlainValue& record : *list) {
    if (&record != &list->front()) text += ';';
    for (const NamedInput& field : std::get<PlainRecord>(record)) {
      text += (text.empty() ? "" : " ") + field.name + '=' + plain_text(field.value);
    }
  }
  return text;
}

// Empty if the figure's uncertainty was not measured.
UncertainFigure uncertain_figure(const CaseResult& result, const std::string& output,
                                 const std::string& choice) {
  if (!result.uncertainty) return {};
  for (const UncertainFigure& figure : result.uncertainty->figures) {
    if (figure.output == output && figure.choice == choice) return figure;
  }
  return {};
}

// The case's own note, whether its trials were lowered, and whether its ranges may be wider than
// they seem.
std::string note_of(const CaseResult& result) {
  std::string note = result.note;
  const auto add = [&](std::string_view more) {
    note.append(note.empty() ? "" : "; ").append(more);
  };
  const std::optional<Uncertainty>& ranges = result.uncertainty;
  if (result.trials_lowered || (ranges && ranges->trials_lowered_to)) {
    add("the default trials were lowered, since a loop with no limit makes them long");
  }
  if (ranges && ranges->cut_off + ranges->refused > 0) {
    add("the ranges leave out points that were cut off or refused");
  }
  return note;
}

std::string escaped_to_ascii(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const std::uint32_t code = take_character(text).value_or(U'\ufffd');
    escaped += code < 0x80       ? std::string(1, static_cast<char>(code))
               : code < 0x1'0000 ? fmt::format("\\u{:04x}", code)
                                 : fmt::format("\\U{:08x}", code);
  }
  return escaped;
}

class RunCsv final : public ResultSink {
 public:
  explicit RunCsv(std::ostream& out) : out_(out) {}

  void begin(const RunFacts& facts) override {
    facts_ = &facts;
    std::vector<std::string> inputs;
    for (const ScenarioFacts& scenario : facts.scenarios) {
      expects_mark_ |= !is_ascii(scenario.case_text);
      for (const GroupFacts& group : scenario.groups) expects_mark_ |= !is_ascii(group.name);
      for (const std::string& name : scenario.inputs) {
        if (input_columns_.try_emplace(name, inputs.size()).second) inputs.push_back(name);
      }
    }
    std::vector<std::string_view> later(kFigureColumns.begin(), kFigureColumns.end());
    if (facts.with_distributions) {
      later.assign(kDistributionColumns.begin(), kDistributionColumns.end());
    }
    if (is_sorted()) later.insert(later.end(), kRankColumns.begin(), kRankColumns.end());
    for (const std::string_view name : kCaseColumns) csv_.text(name);
    for (const std::string& name : inputs) {
      const bool is_taken =
          std::ranges::count(kCaseColumns, name) + std::ranges::count(later, name) > 0;
      csv_.text(is_taken ? "input:" + name : name);
    }
    for (const std::string_view name : later) csv_.text(name);
    csv_.end_row();
  }

  void add(const CaseResult& result) override {
    inputs_.assign(input_columns_.size(), {});
    for (const NamedInput& input : result.inputs) {
      inputs_[input_columns_.at(input.name)] = input_cell_text(input.value);
    }
    reason_ = fmt::to_string(fmt::join(failure_reasons(result), "; "));
    facts_->with_distributions ? write_distributions(result) : write_figures(result);
    if (is_sorted()) {
      Packer packer;
      packer.put(std::exchange(case_rows_, {}));
      waiting_.push_back(spool_.add(packer.bytes));
    } else {
      pass_enough_rows_on();
    }
  }

  void end(const RunSummary& summary) override {
    for (std::size_t index = 0; index < summary.ranking.size(); ++index) {
      const std::string bytes = spool_.read(waiting_[summary.ranking[index].place]);
      for (const std::string& row : Unpacker{bytes}.next<std::vector<std::string>>()) {
        rows_ << row << ',';
        write_rank(summary.ranking, index);
      }
      pass_enough_rows_on();
    }
    pass_rows_on(false);
  }

 private:
  static constexpr std::streamoff kHeldBytes = 65'536;

  // The file starts with a byte order mark just if it goes beyond ASCII: Excel reads UTF-8 only
  // after the mark, which other readers take for part of the first heading. The first 64 KB are
  // held back, and a longer file is judged on those and on the text that is expected. Should a file
  // without the mark meet other text after all, as an error may quote, it writes \uXXXX.
  void pass_rows_on(bool expects_mark) {
    const std::string rows = rows_.str();
    rows_.str({});
    if (!is_marked_.has_value()) {
      is_marked_ = expects_mark || !is_ascii(rows);
      if (*is_marked_) out_ << "\xef\xbb\xbf";
    }
    out_ << (*is_marked_ || is_ascii(rows) ? rows : escaped_to_ascii(rows));
  }

  void pass_enough_rows_on() {
    if (is_marked_.has_value() || rows_.tellp() >= kHeldBytes) pass_rows_on(expects_mark_);
  }

  bool is_sorted() const { return !facts_->sorted_by.empty(); }

  void begin_row(const CaseResult& result) {
    csv_.text(result.id).text(facts_->scenarios[result.scenario].name);
    for (const std::string& input : inputs_) csv_.text(input);
  }

  // In a sorted run the row waits for its place, and for the columns of its rank.
  void end_row() {
    if (!is_sorted()) return csv_.end_row();
    case_rows_.push_back(csv_.take_row());
  }

  void write_rank(std::span<const RankedCase> ranking, std::size_t index) {
    const Standing& own = ranking[index].standing;
    const Standing& first = ranking.front().standing;
    if (own.is_sound()) {
      csv_.count(index + 1).number(own.value).number(first.distance_to(own));
    } else {
      csv_.text("").text("").text("");
    }
    csv_.text(index == 0 ? "" : name_of(gap_between(first, own)));
    csv_.text(index == 0 ? "" : name_of(gap_between(ranking[index - 1].standing, own))).end_row();
  }

  // A number with no table, or a case with no number, has one row with no value.
  void write_distributions(const CaseResult& result) {
    const auto write_table = [&](const OutputResult& output) {
      const DistributionTable table = distribution_table(output);
      for (std::size_t i = 0; i < std::max<std::size_t>(table.rows.size(), 1); ++i) {
        begin_row(result);
        csv_.text(output.name);
        const DistributionRow row = table.rows.empty() ? DistributionRow{} : table.rows[i];
        for (const double number :
             {row.value, row.chance, row.at_least, row.at_most, table.bin_width}) {
          csv_.number(table.rows.empty() ? std::nullopt : std::optional(number));
        }
        csv_.text(name_of(table.basis)).text(value_text(result.passed())).text(reason_);
        end_row();
      }
    };
    if (std::ranges::count(result.outputs, OutputKind::kMean, &OutputResult::kind) == 0) {
      write_table({});
    }
    for (const OutputResult& output : result.outputs) {
      if (output.kind == OutputKind::kMean) write_table(output);
    }
  }

  void write_figures(const CaseResult& result) {
    if (result.outputs.empty()) write_row(result, {}, {});
    for (const OutputResult& output : result.outputs) {
      if (output.shares.empty()) write_row(result, output, {.figure = output.figure});
      for (const Share& share : output.shares) write_row(result, output, share);
    }
  }

  void write_row(const CaseResult& result, const OutputResult& output, const Share& share) {
    begin_row(result);
    const Figure& figure = share.figure;
    const std::optional<double> none;
    const bool ran = result.error.empty();
    csv_.text(output.name).text(share.choice).text(ran ? name_of(output.kind) : "").count(output.n);
    csv_.number(figure.empirical)
        .number(figure.interval ? figure.interval->low : none)
        .number(figure.interval ? figure.interval->high : none)
        .number(figure.exact)
        .number(figure.formula)
        .number(figure.comparison ? figure.comparison->z : none)
        .number(figure.comparison ? figure.comparison->p_value : none);
    csv_.text(!ran                               ? "error"
              : reads_as_cut_off(output, result) ? "cut_off"
                                                 : name_of(output.verdict));
    csv_.count(result.trials).count(result.seed).count(result.cut_off);
    csv_.text(value_text(result.passed())).text(reason_);
    csv_.text(result.precision ? value_text(result.precision->reached) : "");
    write_range(uncertain_figure(result, output.name, share.choice));
    csv_.text(note_of(result));
    end_row();
  }

  void write_range(const UncertainFigure& figure) {
    std::string causes;
    for (const ConstantEffect& effect : figure.effects) {
      causes += (causes.empty() ? "" : " ") + effect.name;
    }
    csv_.number(figure.joint.low).number(figure.joint.high).text(causes);
  }

  std::ostream& out_;
  bool expects_mark_ = false;
  std::optional<bool> is_marked_;  // unknown until rows are first written
  std::ostringstream rows_;        // on their way to `out_`
  CsvWriter csv_{rows_};
  const RunFacts* facts_ = nullptr;
  std::map<std::string, std::size_t> input_columns_;
  std::vector<std::string> inputs_;     // of the case at hand
  std::string reason_;                  // why the case at hand failed
  std::vector<std::string> case_rows_;  // of the case at hand, in a sorted run
  Spool spool_;
  std::vector<Spool::Record> waiting_;  // each case's rows
};

}  // namespace

std::unique_ptr<ResultSink> csv_sink(std::ostream& out, const ReportOptions& /*unused*/) {
  return std::make_unique<RunCsv>(out);
}

}  // namespace truehit::report
