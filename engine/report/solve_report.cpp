#include "engine/report/solve_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/commands/names.h"
#include "engine/commands/run/result_file/write.h"
#include "engine/evaluate/describe.h"
#include "engine/report/figure_text.h"
#include "engine/text/json_writer.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"

namespace truehit {
namespace {

constexpr std::size_t kMostRangesShown = 40;

class SolveReport {
 public:
  explicit SolveReport(const Solved& solved)
      : solved_(solved),
        input_(solved.rule->inputs[solved.domain.input]),
        output_(solved.rule->outputs[solved.goal.quantity.output]),
        figure_name_(output_.name) {
    if (const auto& choice = solved.goal.quantity.choice) {
      figure_name_ += '.' + solved.rule->symbols[*choice];
    }
  }

  Document document() const {
    Document document{.title = input_.name + " for " + solved_.want};
    document.data = Table{{{"case"}, {"from"}, {"to"}, {"figure from"}, {"figure to"}, {"basis"}}};
    for (const Answer& answer : solved_.answers) {
      describe(answer, document.blocks);
      for (const Stretch& range : listed(answer)) {
        std::vector<Cell>& row = document.data->rows.emplace_back(row_of(range, answer));
        row.insert(row.begin(), {answer.id});
        row.push_back({std::string(name_of(answer.basis))});
      }
      document.checks.push_back(
          {document.title, answer.id,
           answer.passed() ? JunitCheck::Outcome::kPassed : JunitCheck::Outcome::kFailed,
           answer.passed() ? "" : shortfall(answer)});
    }
    conclude(document);
    return document;
  }

  void write_json(std::ostream& out) const {
    JsonWriter json(out);
    json.open_object().field("format", kJsonFormat).field("for", input_.name);
    json.field("want", solved_.want);
    write_ranges(json, common_ranges(solved_.answers));
    json.field("passed", solved_.passed()).key("cases").open_array();
    for (const Answer& answer : solved_.answers) write_answer(json.new_line(), answer);
    json.close_array().close_object().finish();
  }

 private:
  bool is_real() const { return input_.type.kind == ScalarType::Kind::kReal; }
  bool is_number() const { return is_real() || input_.type.kind == ScalarType::Kind::kInt; }

  ScalarValue value_at(double at) const {
    return describe_scalar(*solved_.rule, input_.type, domain_value(input_.type, at));
  }

  // A simulated crossing has few digits worth showing.
  std::string text_at(double at, const Answer& answer) const {
    if (!is_real()) return value_text(value_at(at));
    return rounded_text(at, answer.basis == Basis::kSimulation ? 4 : kShownDigits);
  }

  std::string figure_at(const Probe& probe) const {
    const bool simulated = probe.reading.basis == Basis::kSimulation;
    const double target = solved_.goal.target;
    // A mean of 1e-17 reads better as the 0 that was asked for.
    const bool on_target =
        !simulated && output_.kind == OutputKind::kMean && probe.reading.range.contains(target);
    return (simulated ? "~" : "") +
           quantity_text(on_target ? target : probe.reading.value, output_.kind);
  }

  // Choices have no order, so each stands alone.
  std::vector<Stretch> listed(const Answer& answer) const {
    if (is_number()) return answer.ranges;
    std::vector<Stretch> singles;
    for (const Probe& probe : answer.curve) {
      const bool met = std::ranges::any_of(answer.ranges, [&](const Stretch& range) {
        return Interval{range.low.at, range.high.at}.contains(probe.at);
      });
      if (met) singles.push_back({probe, probe});
    }
    return singles;
  }

  std::vector<Cell> row_of(const Stretch& range, const Answer& answer) const {
    const auto place = [&](const Probe& probe) {
      return Cell{text_at(probe.shown.value_or(probe.at), answer),
                  is_number() ? std::optional(probe.at) : std::nullopt};
    };
    return {place(range.low),
            place(range.high),
            {figure_at(range.low), range.low.reading.value},
            {figure_at(range.high), range.high.reading.value}};
  }

  std::string shortfall(const Answer& answer) const {
    if (const auto& found = answer.disagreement) {
      return fmt::format(
          "At {} = {} the formula gives {}, but the exact value is {}. --no-formula searches on "
          "exact values.",
          input_.name, text_at(found->at, answer), rounded_text(found->formula, 12),
          rounded_text(found->exact, 12));
    }
    const Probe nearest = answer.nearest.value_or(Probe{});
    return fmt::format("No {} {} {}. The nearest is {} = {}, where {} is {}.", input_.name,
                       answer.undecided > 0 ? "clearly gives" : "gives", solved_.want, input_.name,
                       text_at(nearest.at, answer), figure_name_, figure_at(nearest));
  }

  std::string method(const Answer& answer) const {
    const Interval bounds = solved_.domain.bounds;
    std::string text = "Tried " + counted(answer.scanned, "value");
    if (is_number()) text += " from " + number_text(bounds.low) + " to " + number_text(bounds.high);
    text += answer.basis == Basis::kExact     ? ", on exact values."
            : answer.basis == Basis::kFormula ? ", on the formula."
                                              : ", on simulations (~).";
    if (is_real() && bounds.low < bounds.high) {
      const double step = bounds.high / kScanSteps - bounds.low / kScanSteps;
      text += " A range or gap narrower than " + rounded_text(step) + " can be missed.";
    }
    if (answer.undecided > 0) {
      text += fmt::format(" Left out as too near to tell: {}. More --trials would narrow that.",
                          counted(answer.undecided, "value"));
    }
    return text;
  }

  LineChart chart(const Answer& answer) const {
    LineChart chart{.title = answer.id,
                    .x = {input_.name},
                    .y = {figure_name_, output_.kind != OutputKind::kMean},
                    .series = {{figure_name_}},
                    .y_levels = {{"target", solved_.goal.target}}};
    for (const Probe& probe : answer.curve) {
      chart.series.front().points.push_back({probe.at, probe.reading.value});
    }
    return chart;
  }

  void describe(const Answer& answer, std::vector<Block>& blocks) const {
    blocks.emplace_back(Heading{answer.id});
    const std::vector<Stretch> ranges = listed(answer);
    Table table{{{input_.name, Align::kRight},
                 {"up to", Align::kRight},
                 {figure_name_, Align::kRight},
                 {"at the end", Align::kRight}}};
    for (const Stretch& range :
         std::span(ranges).first(std::min(ranges.size(), kMostRangesShown))) {
      std::vector<Cell>& row = table.rows.emplace_back(row_of(range, answer));
      if (row[0].text == row[1].text) row[1] = row[3] = {};
    }
    if (!ranges.empty()) blocks.emplace_back(std::move(table));
    if (ranges.size() > kMostRangesShown) {
      blocks.emplace_back(Paragraph{"--format json or csv lists " +
                                    counted(ranges.size() - kMostRangesShown, "more range") + '.'});
    }
    if (!answer.passed()) {
      blocks.emplace_back(Paragraph{shortfall(answer), Tone::kBad});
    }
    blocks.emplace_back(Paragraph{method(answer), Tone::kFaint});
    if (answer.skipped > 0) {
      const std::string reason = first_line(answer.first_skip);
      blocks.emplace_back(
          Paragraph{"Skipped " + counted(answer.skipped, "value") + ". The first: " + reason,
                    Tone::kDoubtful});
    }
    if (is_number() && answer.curve.size() > 1) blocks.emplace_back(Chart{chart(answer)});
  }

  // A range that all cases share starts where one of theirs does.
  double shown_start(double at) const {
    for (const Answer& answer : solved_.answers) {
      for (const Stretch& range : answer.ranges) {
        if (range.low.at == at && range.low.shown) return *range.low.shown;
      }
    }
    return at;
  }

  void conclude(Document& document) const {
    const std::vector<Answer>& answers = solved_.answers;
    if (!solved_.passed()) {
      const auto failed = std::ranges::count(answers, false, &Answer::passed);
      const bool doubted = std::ranges::any_of(
          answers, [](const Answer& answer) { return answer.disagreement.has_value(); });
      document.verdict = {doubted ? "Formula differs" : "Not met", Tone::kBad};
      document.summary = answers.size() == 1
                             ? (doubted ? "at the answer." : "by any value tried.")
                             : fmt::format("in {} of {}.", failed, counted(answers.size(), "case"));
      return;
    }
    const Answer& weakest = *std::ranges::max_element(answers, {}, &Answer::basis);
    const std::vector<Interval> common = common_ranges(answers);
    document.verdict = {weakest.basis == Basis::kSimulation ? "Estimated" : "Solved", Tone::kGood};
    document.summary = common.empty()
                           ? "in each case, but no one value serves them all."
                           : fmt::format("at {} = {}, the {} that gives {}{}.", input_.name,
                                         text_at(shown_start(common.front().low), weakest),
                                         is_number() ? "lowest" : "first", solved_.want,
                                         answers.size() > 1 ? " in every case" : "");
  }

  void write_ranges(JsonWriter& json, const std::vector<Interval>& ranges) const {
    json.key("value");
    ranges.empty() ? json.null() : json.value(value_at(ranges.front().low));
    json.key("ranges").open_array();
    for (const Interval& range : ranges) {
      if (is_number()) {
        json.values(std::array{range.low, range.high});
        continue;
      }
      for (auto at = static_cast<int>(range.low); at <= static_cast<int>(range.high); ++at) {
        json.values(std::array{value_at(at), value_at(at)});
      }
    }
    json.close_array();
  }

  void write_answer(JsonWriter& json, const Answer& answer) const {
    json.open_object().field("id", answer.id);
    write_ranges(json, common_ranges({&answer, 1}));
    json.key("figure");
    answer.ranges.empty() ? json.null() : json.value(answer.ranges.front().low.reading.value);
    json.field("basis", name_of(answer.basis)).field("tried", answer.scanned);
    json.field("skipped", answer.skipped).field_if_any("first_skipped", answer.first_skip);
    json.field("undecided", answer.undecided);
    if (const auto& nearest = answer.nearest) {
      json.key("nearest").open_object().field("value", value_at(nearest->at));
      json.field("figure", nearest->reading.value).close_object();
    }
    if (const auto& found = answer.disagreement) {
      json.key("disagreement").open_object().field("value", value_at(found->at));
      json.field("formula", found->formula).field("exact", found->exact).close_object();
    }
    json.close_object();
  }

  const Solved& solved_;
  const Input& input_;
  const Output& output_;
  std::string figure_name_;
};

}  // namespace

bool Solved::passed() const {
  return std::ranges::all_of(answers, &Answer::passed);
}

Document solve_document(const Solved& solved) {
  return SolveReport(solved).document();
}

void write_solve_json(std::ostream& out, const Solved& solved) {
  SolveReport(solved).write_json(out);
}

}  // namespace truehit
