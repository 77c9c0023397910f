// Arithmetic decides, so a row of sums is found in any language or with no label. A label or a
// blank only lowers the number of rows that it takes to rule out a coincidence.
#include "engine/commands/fit/log/sum_rows.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string_view>
#include <utility>

#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit::logs {
namespace {

// As column_key() gives them, which changes the case of A to Z alone.
constexpr auto kSumLabels = std::to_array<std::string_view>(
    {"total",    "totals", "grand_total", "subtotal",       "sum",        "overall", "average",
     "avg",      "mean",   "summe",       "gesamt",         "ergebnis",   "somme",   "totaux",
     "moyenne",  "totale", "somma",       "gesamtergebnis", "mittelwert", "suma",    "soma",
     "promedio", "totaal", "summa",       "totalt",         "razem",      "celkem",  "toplam",
     "Итого",    "итого",  "Всего",       "Сумма",          "Среднее",    "合計",    "総計",
     "小計",     "集計",   "計",          "平均",           "合计",       "总计",    "小计",
     "總計",     "汇总",   "합계",        "총계",           "소계",       "평균",    "Σ"});

// A table may end or start with a few rows such as its sums and its averages.
constexpr std::size_t kMostSummaryRows = 4;

// Below this, one of a log's first rows equals the sum of those above it in up to 3% of logs.
constexpr double kTellingAmount = 100;

enum class Likeness : std::uint8_t { kAttempts, kDoubtful, kSums };

bool is_same_sum(double a, double b) {
  return std::abs(a - b) <= 1e-9 * std::min(std::abs(a), 1e8);
}

// Yes and no count as 1 and 0. A cell that is no number is reported when the log is used.
std::optional<double> number_to_add(const std::string& cell, DecimalMark mark) {
  try {
    const std::string plain = plain_number(cell, mark);
    if (const std::optional<double> number = parse_number(plain)) return number;
    if (const std::optional<bool> truth = parse_bool(plain)) return *truth ? 1 : 0;
  } catch (const InputError&) {
    return std::nullopt;
  }
  return std::nullopt;
}

class SumFinder {
 public:
  SumFinder(const Log& log, std::span<const FileRow> rows, bool is_rate)
      : log_(log),
        rows_(rows),
        is_rate_(is_rate),
        amount_(log.trials.value_or(log.outcome)),
        numbers_(log.columns.size()),
        likeness_(rows.size()) {}

  SumRows find() {
    const auto [first, end] = without_summary_rows();
    // The first row can be judged only once the sums further down are known.
    const Sums others = mark_sums(first + 1, end);
    const Likeness top = judge(first, others, true);
    if (top != Likeness::kSums) mark_sums(first, end);
    likeness_[first] = top;

    SumRows found;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (likeness_[i] == Likeness::kSums) {
        found.sure.push_back(i);
      } else if (likeness_[i] == Likeness::kDoubtful || rows_[i].label == Label::kWhole) {
        found.doubtful.push_back(i);
      }
    }
    return found;
  }

 private:
  // Of the rows from `first` to before `end`, but for those that are sums themselves.
  struct Sums {
    std::size_t first = 0;
    std::size_t end = 0;
    std::size_t parts = 0;  // the rows whose amount is not 0
    double amount = 0;
    double largest = 0;
    double outcome = 0;
  };

  // A column is parsed when it is first needed, which for an input is seldom.
  double number(std::size_t i, std::size_t column) const {
    if (numbers_[column].empty()) {
      numbers_[column] = log_.parse_cells(log_.columns[column], [&](const std::string& cell) {
        return number_to_add(cell, log_.decimal_mark).value_or(0);
      });
    }
    return numbers_[column][log_.codes[rows_[i].row][column]];
  }

  const std::string& text(std::size_t i, std::size_t column) const {
    return log_.columns[column].cells[log_.codes[rows_[i].row][column]].text;
  }

  void add(std::size_t i, Sums& sums) const {
    const double amount = number(i, amount_);
    sums.end = i + 1;
    sums.parts += amount != 0 ? 1 : 0;
    sums.amount += amount;
    sums.largest = std::max(sums.largest, std::abs(amount));
    sums.outcome += number(i, log_.outcome);
  }

  // A whole label at either end of the table needs no arithmetic, since the row may be an average
  // or out of date. If such labels also lie further in, they may be a column's ordinary values.
  std::pair<std::size_t, std::size_t> without_summary_rows() {
    const auto is_labelled = [](FileRow row) { return row.label == Label::kWhole; };
    std::size_t first = 0;
    std::size_t end = rows_.size();
    while (first < end && is_labelled(rows_[first])) ++first;
    while (first < end && is_labelled(rows_[end - 1])) --end;
    if (first == end || first + rows_.size() - end > kMostSummaryRows) return {0, rows_.size()};
    mark_sums(first, end);
    for (std::size_t i = first; i < end; ++i) {
      if (is_labelled(rows_[i]) && likeness_[i] != Likeness::kSums) return {0, rows_.size()};
    }
    // The last group's subtotal and the grand total both lie at the end, and both go.
    std::ranges::fill(std::span(likeness_).first(first), Likeness::kSums);
    std::ranges::fill(std::span(likeness_).subspan(end), Likeness::kSums);
    return {first, end};
  }

  // Gives the sums of all the other rows. A table that has subtotals ends in one, or in its total.
  Sums mark_sums(std::size_t first, std::size_t end) {
    expects_subtotals_ = true;
    const Sums all = judge_rows(first, end);
    const auto marks = std::span(likeness_).first(end).subspan(first);
    if (std::ranges::count(marks, Likeness::kSums) == 0 || marks.back() != Likeness::kAttempts)
      return all;
    expects_subtotals_ = false;
    return judge_rows(first, end);
  }

  // Each row is tried as a subtotal, and then as a grand total.
  Sums judge_rows(std::size_t first, std::size_t end) {
    Sums all{first, first};
    Sums table = all;
    Sums group = all;
    for (std::size_t i = first; i < end; ++i) {
      likeness_[i] = judge(i, group, i + 1 == end);
      if (likeness_[i] != Likeness::kSums && table.first != group.first) {
        likeness_[i] = std::max(likeness_[i], judge(i, table, i + 1 == end));
        if (likeness_[i] == Likeness::kSums) table = {i + 1, i + 1};
      }
      if (likeness_[i] == Likeness::kSums) {
        group = {i + 1, i + 1};
      } else {
        for (Sums* sums : {&all, &table, &group}) add(i, *sums);
      }
    }
    return all;
  }

  Likeness judge(std::size_t i, const Sums& sums, bool is_at_edge) const {
    const double amount = number(i, amount_);
    if (amount == 0 || !is_same_sum(amount, sums.amount)) return Likeness::kAttempts;
    if (is_rate_ && !is_same_sum(number(i, log_.outcome), sums.outcome)) return Likeness::kAttempts;
    const bool is_labelled = rows_[i].label != Label::kNone;
    if (is_labelled && log_.trials) return Likeness::kSums;

    // An amount that another row has too proves little, except under many rows of a rare event.
    const bool stands_out = std::abs(amount) > sums.largest;
    if (!stands_out && !(is_at_edge && sums.end - sums.first >= 10)) return Likeness::kAttempts;
    const auto [leaves_blank, has_own_value] = compare_situation(i, sums);
    if (is_labelled) return Likeness::kSums;
    // A single attempt cannot have several hits.
    const bool could_be_real = log_.trials || !is_rate_;
    const bool may_be_luck =
        could_be_real && !is_at_edge && !expects_subtotals_ && std::abs(amount) < kTellingAmount;
    const Likeness likely = may_be_luck ? Likeness::kDoubtful : Likeness::kSums;
    if (leaves_blank) return likely;
    if (!stands_out) return Likeness::kAttempts;
    if (!has_own_value && sums.parts >= (is_at_edge && is_rate_ ? 2U : 5U)) return likely;
    return is_at_edge ? Likeness::kDoubtful : Likeness::kAttempts;
  }

  // Of the cells that say what was attempted: whether row `i` leaves one blank that the summed rows
  // all fill in, and whether it has one that is neither blank nor their sum.
  std::pair<bool, bool> compare_situation(std::size_t i, const Sums& sums) const {
    bool leaves_blank = false;
    bool has_own_value = false;
    for (std::size_t column = 0; column < log_.columns.size(); ++column) {
      const bool is_counted_value = column == log_.outcome && log_.trials && !is_rate_;
      if (log_.columns[column].input.empty() && !is_counted_value) continue;
      bool is_always_filled = true;
      double sum = 0;
      for (std::size_t other = sums.first; other < sums.end; ++other) {
        if (likeness_[other] == Likeness::kSums) continue;
        is_always_filled = is_always_filled && !text(other, column).empty();
        sum += number(other, column);
      }
      const std::string& cell = text(i, column);
      const std::optional<double> own = number_to_add(cell, log_.decimal_mark);
      leaves_blank = leaves_blank || (cell.empty() && is_always_filled);
      has_own_value = has_own_value || !(cell.empty() || (own && is_same_sum(*own, sum)));
    }
    return {leaves_blank, has_own_value};
  }

  const Log& log_;
  std::span<const FileRow> rows_;
  bool is_rate_;
  std::size_t amount_;                                // the column that any row of sums adds up
  mutable std::vector<std::vector<double>> numbers_;  // of each column's cells
  std::vector<Likeness> likeness_;                    // of each of `rows_`
  bool expects_subtotals_ = true;
};

}  // namespace

Label label_of(std::span<const std::string> cells, std::span<const std::string> choices) {
  const auto word = std::ranges::find_if(
      cells, [](const std::string& cell) { return !cell.empty() && !is_digit(cell.back()); });
  if (word == cells.end() || word->size() > 80) return Label::kNone;
  std::string key = is_ascii(*word) ? lowered(*word) : column_key(*word);
  std::ranges::replace(key, ' ', '_');
  while (key.ends_with(':')) key.pop_back();
  const auto is_label = [](std::string_view text) {
    return std::ranges::find(kSumLabels, text) != kSumLabels.end();
  };
  const std::string_view text = key;
  const std::size_t gap = text.find('_');
  const bool is_whole = is_label(text);
  const bool is_partial =
      gap != std::string_view::npos &&
      (is_label(text.substr(0, gap)) || is_label(text.substr(text.rfind('_') + 1)));
  if (!(is_whole || is_partial) || find_name(choices, *word)) return Label::kNone;
  return is_whole ? Label::kWhole : Label::kPartial;
}

SumRows find_sum_rows(const Log& log, std::span<const FileRow> rows, bool is_rate) {
  return SumFinder(log, rows, is_rate).find();
}

}  // namespace truehit::logs
