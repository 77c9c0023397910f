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
  SolveReport(const SolveResult& result, Spelling spelling)
      : result_(result),
        spelling_(spelling),
        input_(result.rule->inputs[result.domain.input]),
        output_(result.rule->outputs[result.goal.quantity.output]),
        figure_name_(output_.name) {
    if (const auto& choice = result.goal.quantity.choice) {
      figure_name_ += '.' + result.rule->symbols[*choice];
    }
  }

  Document document() const {
    Document document{.title = input_.name + " for " + result_.want};
    document.data = Table{{{"case"}, {"from"}, {"to"}, {"figure from"}, {"figure to"}, {"basis"}}};
    for (const Answer& answer : result_.answers) {
      describe(answer, document.blocks);
      for (const ProbeRange& range : listed(answer)) {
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
    json.field("want", result_.want);
    write_ranges(json, common_ranges(result_.answers));
    json.field("passed", result_.passed()).key("cases").open_array();
    for (const Answer& answer : result_.answers) write_answer(json.new_line(), answer);
    json.close_array().close_object().finish();
  }

 private:
  bool is_real() const { return input_.type.kind == ScalarType::Kind::kReal; }
  bool is_number() const { return is_real() || input_.type.kind == ScalarType::Kind::kInt; }

  ScalarValue value_at(double at) const {
    return describe_scalar(*result_.rule, input_.type, domain_value(input_.type, at));
  }

  // A simulated crossing has few digits worth showing.
  std::string text_at(double at, Basis basis) const {
    if (!is_real()) return value_text(value_at(at));
    return rounded_text(at, basis == Basis::kSimulation ? 4 : kShownDigits);
  }

  std::string figure_at(const Probe& probe) const {
    const bool simulated = probe.reading.basis == Basis::kSimulation;
    const double target = result_.goal.target;
    // A mean of 1e-17 reads better as the 0 that was asked for.
    const bool on_target =
        !simulated && output_.kind == OutputKind::kMean && probe.reading.range().contains(target);
    return (simulated ? "~" : "") +
           quantity_text(on_target ? target : probe.reading.value, output_.kind);
  }

  // Choices have no order, so each stands alone.
  std::vector<ProbeRange> listed(const Answer& answer) const {
    if (is_number()) return answer.ranges;
    std::vector<ProbeRange> singles;
    for (const Probe& probe : answer.curve) {
      const bool met = std::ranges::any_of(answer.ranges, [&](const ProbeRange& range) {
        return Interval{range.low.at, range.high.at}.contains(probe.at);
      });
      if (met) singles.push_back({probe, probe});
    }
    return singles;
  }

  std::vector<Cell> row_of(const ProbeRange& range, const Answer& answer) const {
    const auto place = [&](const Probe& probe) {
      return Cell{text_at(probe.shown.value_or(probe.at), answer.basis),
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
          "At {} = {} the formula gives {}, but the exact value is {}. {} searches on "
          "exact values.",
          input_.name, text_at(found->at, answer.basis), rounded_text(found->formula, 12),
          rounded_text(found->exact, 12), spelling_({"no-formula"}));
    }
    const Probe nearest = answer.nearest.value_or(Probe{});
    return fmt::format("No {} {} {}. The nearest is {} = {}, where {} is {}.", input_.name,
                       answer.undecided + answer.cut_off > 0 ? "clearly gives" : "gives",
                       result_.want, input_.name, text_at(nearest.at, answer.basis), figure_name_,
                       figure_at(nearest));
  }

  std::string method(const Answer& answer) const {
    const Interval bounds = result_.domain.bounds;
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
      text += fmt::format(" Left out as too near to tell: {}. More {} would narrow that.",
                          counted(answer.undecided, "value"), spelling_({"trials"}));
    }
    return text;
  }

  LineChart chart(const Answer& answer) const {
    LineChart chart{.title = answer.id,
                    .x = {input_.name},
                    .y = {figure_name_, output_.kind != OutputKind::kMean},
                    .series = {{figure_name_}},
                    .y_levels = {{"target", result_.goal.target}}};
    for (const Probe& probe : answer.curve) {
      chart.series.front().points.push_back({probe.at, probe.reading.value});
    }
    return chart;
  }

  void describe(const Answer& answer, std::vector<Block>& blocks) const {
    blocks.emplace_back(Heading{answer.id});
    const std::vector<ProbeRange> ranges = listed(answer);
    Table table{{{input_.name, Align::kRight},
                 {"up to", Align::kRight},
                 {figure_name_, Align::kRight},
                 {"at the end", Align::kRight}}};
    for (const ProbeRange& range :
         std::span(ranges).first(std::min(ranges.size(), kMostRangesShown))) {
      std::vector<Cell>& row = table.rows.emplace_back(row_of(range, answer));
      if (row[0].text == row[1].text) row[1] = row[3] = {};
    }
    if (!ranges.empty()) blocks.emplace_back(std::move(table));
    if (ranges.size() > kMostRangesShown) {
      blocks.emplace_back(Paragraph{"JSON or CSV lists " +
                                    counted(ranges.size() - kMostRangesShown, "more range") + '.'});
    }
    if (!answer.passed()) {
      blocks.emplace_back(Paragraph{shortfall(answer), Tone::kBad});
    }
    blocks.emplace_back(Paragraph{method(answer), Tone::kFaint});
    if (answer.skipped > 0) {
      const std::string reason = first_line(answer.first_skip.spelled(spelling_));
      blocks.emplace_back(
          Paragraph{"Skipped " + counted(answer.skipped, "value") + ". The first: " + reason,
                    Tone::kDoubtful});
    }
    if (answer.cut_off > 0) {
      blocks.emplace_back(Paragraph{
          "A loop's limit cuts trials off at " + counted(answer.cut_off, "value") +
              ". Those are left out, and may meet the target too. Raise the limit to try them.",
          Tone::kDoubtful});
    }
    if (is_number() && answer.curve.size() > 1) blocks.emplace_back(Chart{chart(answer)});
  }

  // A range that all cases share starts where one of theirs does.
  double shown_start(double at) const {
    for (const Answer& answer : result_.answers) {
      for (const ProbeRange& range : answer.ranges) {
        if (range.low.at == at && range.low.shown) return *range.low.shown;
      }
    }
    return at;
  }

  void conclude(Document& document) const {
    const std::vector<Answer>& answers = result_.answers;
    const bool is_partial = std::ranges::any_of(answers, &Answer::cut_off);
    if (!result_.passed()) {
      const auto failed = std::ranges::count(answers, false, &Answer::passed);
      const bool doubted = std::ranges::any_of(
          answers, [](const Answer& answer) { return answer.disagreement.has_value(); });
      const char* where = is_partial ? "by any value that is not cut off." : "by any value tried.";
      document.verdict = {doubted ? "Formula differs" : "Not met", Tone::kBad};
      document.summary = answers.size() == 1
                             ? (doubted ? "at the answer." : where)
                             : fmt::format("in {} of {}.", failed, counted(answers.size(), "case"));
      return;
    }
    Basis basis = Basis::kExact;
    for (const Answer& answer : answers) basis = weaker(basis, answer.basis);
    const std::vector<Interval> common = common_ranges(answers);
    document.verdict = {basis == Basis::kSimulation ? "Estimated" : "Solved", Tone::kGood};
    if (is_partial) document.verdict = {"Met", Tone::kDoubtful};
    if (common.empty()) {
      document.summary = fmt::format("in each case, but no one value {}serves them all.",
                                     is_partial ? "that is not cut off " : "");
      return;
    }
    const std::string first = is_number() ? "lowest" : "first";
    document.summary = fmt::format(
        "at {} = {}, {} that gives {}{}.", input_.name,
        text_at(shown_start(common.front().low), basis),
        is_partial ? "but values were cut off, so it may not be the " + first : "the " + first,
        result_.want, answers.size() > 1 ? " in every case" : "");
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
    json.field("skipped", answer.skipped)
        .field_if_any("first_skipped", answer.first_skip.spelled(spelling_));
    json.field("undecided", answer.undecided).field("cut_off", answer.cut_off);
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

  const SolveResult& result_;
  Spelling spelling_;
  const Input& input_;
  const Output& output_;
  std::string figure_name_;
};

}  // namespace

Document document_of(const SolveResult& result, const ReportOptions& options) {
  return SolveReport(result, options.spelling).document();
}

void write_json(std::ostream& out, const SolveResult& result, const ReportOptions& options) {
  SolveReport(result, options.spelling).write_json(out);
}

}  // namespace truehit
