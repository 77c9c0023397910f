// The answer of `solve`.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/commands/names.h"
#include "engine/commands/run/result_file/write.h"
#include "engine/evaluate/describe.h"
#include "engine/report/figure_text.h"
#include "engine/report/reports.h"
#include "engine/report/run/findings.h"
#include "engine/text/json_writer.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"

namespace truehit {
namespace {

constexpr std::size_t kMostRangesShown = 40;

ScalarValue value_at(const SolveResult& result, double at) {
  return describe_scalar(*result.rule, result.domain.type, result.domain.value(at));
}

// A simulated crossing has few digits worth showing.
std::string text_at(const SolveResult& result, double at, Basis basis) {
  if (!result.domain.is_real()) return value_text(value_at(result, at));
  return rounded_text(at, basis == Basis::kSimulation ? 4 : kShownDigits);
}

std::string figure_at(const Goal& goal, const Probe& probe) {
  const bool simulated = probe.reading.basis == Basis::kSimulation;
  const double target = goal.target;
  // A mean of 1e-17 reads better as the 0 that was asked for.
  const bool on_target =
      !simulated && goal.kind == OutputKind::kMean && probe.reading.admits(target);
  return estimate_text(on_target ? target : probe.reading.value, goal.kind, probe.reading.basis,
                       probe.is_rounded);
}

std::vector<Cell> row_of(const SolveResult& result, const ProbeRange& range, const Answer& answer) {
  const auto place = [&](const Probe& probe) {
    return Cell{text_at(result, probe.shown.value_or(probe.at), answer.basis),
                result.domain.is_number() ? std::optional(probe.at) : std::nullopt};
  };
  return {place(range.low),
          place(range.high),
          {figure_at(result.goals[answer.goal], range.low), range.low.reading.value},
          {figure_at(result.goals[answer.goal], range.high), range.high.reading.value}};
}

std::string disagreement_text(const SolveResult& result, const Disagreement& found,
                              Spelling spelling) {
  const bool is_exact = found.own.basis == Basis::kExact;
  const std::string own =
      is_exact ? "the exact value is " + rounded_text(found.own.value, 12)
               : fmt::format("the trials give {} to {}{}", rounded_text(found.own.interval.low),
                             rounded_text(found.own.interval.high),
                             found.own.approximate ? ", by an approximate t test" : "");
  return fmt::format("At {} = {} the formula gives {}, but {}. {} searches on {}.",
                     result.domain.name, text_at(result, found.at, Basis::kFormula),
                     rounded_text(found.formula, 12), own, spelling({"no-formula"}),
                     is_exact ? "exact values" : "the rule itself");
}

std::string shortfall(const SolveResult& result, const Answer& answer, Spelling spelling) {
  if (answer.disagreement) return disagreement_text(result, *answer.disagreement, spelling);
  const Probe nearest = answer.nearest.value_or(Probe{});
  return fmt::format(
      "No {} {} {}. The nearest is {} = {}, where {} is {}.", result.domain.name,
      answer.undecided + answer.cut_off > 0 || answer.first_blank ? "clearly gives" : "gives",
      result.goals[answer.goal].text, result.domain.name, text_at(result, nearest.at, answer.basis),
      result.goals[answer.goal].name, figure_at(result.goals[answer.goal], nearest));
}

// Of the scan of a real input.
double widest_step(const SolveResult& result, const Answer& answer) {
  const Interval bounds = result.domain.bounds;
  return (bounds.high / kScanSteps - bounds.low / kScanSteps) * static_cast<double>(answer.stride);
}

std::string method(const SolveResult& result, const Answer& answer, Spelling spelling) {
  const Interval bounds = result.domain.bounds;
  std::string text = "Tried " + counted(answer.tried, "value");
  if (result.domain.is_number())
    text += " from " + number_text(bounds.low) + " to " + number_text(bounds.high);
  text += answer.basis == Basis::kExact     ? ", on exact values."
          : answer.basis == Basis::kFormula ? ", on the formula."
                                            : ", on simulations (~).";
  if (result.domain.is_real() && bounds.low < bounds.high) {
    text += " A range or gap narrower than " + rounded_text(widest_step(result, answer)) +
            " can be missed.";
    if (answer.stride > 1) {
      text +=
          fmt::format(" Each value is costly, so the steps are wide. A narrower {} looks closer.",
                      spelling({"for"}));
    }
  }
  return text;
}

// A sentence for each kind of value that the answer leaves out, and for trials that it does.
std::vector<std::string> omissions(const SolveResult& result, const Answer& answer,
                                   Spelling spelling) {
  std::vector<std::string> lines;
  if (answer.undecided > 0) {
    lines.push_back(fmt::format("Left out as too near to tell: {}. More {} would narrow that.",
                                counted(answer.undecided, "value"), spelling({"trials"})));
  }
  if (answer.skipped > 0) {
    lines.push_back("Skipped " + counted(answer.skipped, "value") +
                    ". The first: " + first_line(answer.first_skip.spelled(spelling)));
  }
  if (answer.cut_off > 0) {
    lines.push_back("A loop's limit cuts trials off at " + counted(answer.cut_off, "value") +
                    ". Those are left out, and may meet the target too. To try them, " +
                    answer.cut_off_advice + '.');
  }
  if (!answer.unchecked.empty()) {
    lines.push_back(fmt::format(
        "The rule is too long to check the formula by at {}, the lowest being {} = {}. A larger {} "
        "checks more.",
        counted(answer.unchecked.size(), "value"), result.domain.name,
        text_at(result, answer.unchecked.front(), Basis::kFormula), spelling({"exact-budget"})));
  }
  if (answer.trials_lowered_to) {
    const std::string how = "to as few as " + count_text(*answer.trials_lowered_to) + " a value";
    lines.push_back(report::lowered_trials_text(how).spelled(spelling));
  }
  return lines;
}

// The case, and the goal too if there are several.
std::string title_of(const SolveResult& result, const Answer& answer) {
  return result.goals.size() == 1 ? answer.id : answer.id + ": " + result.goals[answer.goal].text;
}

std::string wanted_text(const SolveResult& result) {
  std::string text;
  for (const Goal& goal : result.goals)
    text.append(text.empty() ? "" : kGoalSeparator) += goal.text;
  return text;
}

LineChart chart(const SolveResult& result, const Answer& answer) {
  LineChart chart{
      .title = title_of(result, answer),
      .x = {result.domain.name},
      .y = {result.goals[answer.goal].name, result.goals[answer.goal].kind != OutputKind::kMean},
      .series = {{result.goals[answer.goal].name}},
      .y_levels = {{"target", result.goals[answer.goal].target}}};
  for (const Probe& probe : answer.curve) {
    chart.series.front().points.push_back({probe.at, probe.reading.value});
  }
  return chart;
}

// A range of one value fills only the columns of its low end.
Table range_table(const SolveResult& result, const Answer& answer) {
  const std::span ranges = answer.ranges;
  Table table;
  for (const ProbeRange& range : ranges.first(std::min(ranges.size(), kMostRangesShown))) {
    TableRow& row = table.rows.emplace_back(row_of(result, range, answer));
    if (row[0].text == row[1].text) row[1] = row[3] = {};
  }
  const std::string& input = result.domain.name;
  const std::string& figure = result.goals[answer.goal].name;
  if (std::ranges::all_of(table.rows, [](const TableRow& row) { return row[1].text.empty(); })) {
    for (TableRow& row : table.rows) row = {row[0], row[2]};
    table.columns = {{input, Align::kRight}, {figure, Align::kRight}};
  } else {
    table.columns = {{"lowest " + input, Align::kRight},
                     {"highest " + input, Align::kRight},
                     {figure + " at lowest", Align::kRight},
                     {"at highest", Align::kRight}};
  }
  return table;
}

void describe(const SolveResult& result, const Answer& answer, Spelling spelling,
              std::vector<Block>& blocks) {
  blocks.emplace_back(Heading{title_of(result, answer)});
  const std::vector<ProbeRange>& ranges = answer.ranges;
  if (!ranges.empty()) blocks.emplace_back(range_table(result, answer));
  if (ranges.size() > kMostRangesShown) {
    blocks.emplace_back(Paragraph{"JSON or CSV lists " +
                                  counted(ranges.size() - kMostRangesShown, "more range") + '.'});
  }
  if (!answer.passed())
    blocks.emplace_back(Paragraph{shortfall(result, answer, spelling), Tone::kBad});
  blocks.emplace_back(Paragraph{method(result, answer, spelling), Tone::kFaint});
  for (const std::string& line : omissions(result, answer, spelling)) {
    blocks.emplace_back(Paragraph{line, Tone::kDoubtful});
  }
  if (result.domain.is_number() && answer.curve.size() > 1)
    blocks.emplace_back(Chart{chart(result, answer)});
}

// CSV and JUnit have no paragraphs, so what a reader must know goes into their rows and checks.
void record(const SolveResult& result, const Answer& answer, Spelling spelling, Table& data,
            Document& document) {
  const std::string failure = answer.passed() ? "" : shortfall(result, answer, spelling);
  const std::string left_out = fmt::to_string(fmt::join(omissions(result, answer, spelling), " "));
  const std::string warning = failure + (failure.empty() || left_out.empty() ? "" : " ") + left_out;
  const auto add_row = [&](std::vector<Cell> row) {
    row.insert(row.begin(), {answer.id});
    row.insert(row.end(), {{std::string(name_of(answer.basis))},
                           {"", static_cast<double>(answer.cut_off)},
                           {value_text(answer.passed())},
                           {warning}});
    if (result.goals.size() > 1) row.push_back({result.goals[answer.goal].text});
    data.rows.push_back(std::move(row));
  };
  for (const ProbeRange& range : answer.ranges) add_row(row_of(result, range, answer));
  if (answer.ranges.empty()) add_row(std::vector<Cell>(4));

  using Outcome = JunitCheck::Outcome;
  const std::string title = title_of(result, answer);
  document.checks.push_back(
      {document.title, title, answer.passed() ? Outcome::kPassed : Outcome::kFailed, warning});
  if (answer.passed() && !left_out.empty()) {
    document.checks.push_back(
        {document.title, title + ": values left out", Outcome::kSkipped, left_out});
  }
}

// A range that several answers share ends where one of theirs does.
double shown_end(const SolveResult& result, double at) {
  for (const Answer& answer : result.answers) {
    for (const ProbeRange& range : answer.ranges) {
      if (range.low.at == at && range.low.shown) return *range.low.shown;
      if (range.high.at == at && range.high.shown) return *range.high.shown;
    }
  }
  return at;
}

Basis weakest_basis(std::span<const Answer> answers) {
  Basis basis = Basis::kExact;
  for (const Answer& answer : answers) basis = weaker(basis, answer.basis);
  return basis;
}

// "dodge 0 to 77", "p = 0.25" or "aim 1 to 3, 7 and 9 to 12"
std::string ranges_text(const SolveResult& result, std::span<const Interval> ranges, Basis basis) {
  constexpr std::size_t kMostNamed = 4;
  std::vector<std::string> parts;
  bool has_span = false;
  for (const Interval& range : ranges.first(std::min(ranges.size(), kMostNamed))) {
    const std::string low = text_at(result, shown_end(result, range.low), basis);
    const std::string high = text_at(result, shown_end(result, range.high), basis);
    has_span = has_span || low != high;
    parts.push_back(low == high ? low : fmt::format("{} to {}", low, high));
  }
  if (ranges.size() > kMostNamed) {
    parts.push_back(counted(ranges.size() - kMostNamed,
                            result.domain.is_number() ? "more range" : "more choice"));
  }
  const std::string last = parts.back();
  parts.pop_back();
  return fmt::format("{} {}{}{}{}", result.domain.name, has_span ? "" : "= ",
                     fmt::join(parts, ", "), parts.empty() ? "" : " and ", last);
}

// What meets all of one case's goals at once.
void combine(const SolveResult& result, std::size_t case_index, Table& data, Document& document) {
  const std::span<const Answer> answers = result.answers_of(case_index);
  const std::vector<Interval> common = common_ranges(answers);
  const Basis basis = weakest_basis(answers);
  const bool is_met = result.is_met_in(case_index);
  const std::string text = common.empty()
                               ? "No " + result.domain.name + " meets all of the targets."
                               : "All are met for " + ranges_text(result, common, basis) + '.';
  const std::string title = answers.front().id + ": all targets";
  document.blocks.insert(document.blocks.end(),
                         {Heading{title}, Paragraph{text, is_met ? Tone::kPlain : Tone::kBad}});
  document.checks.push_back({document.title, title,
                             is_met ? JunitCheck::Outcome::kPassed : JunitCheck::Outcome::kFailed,
                             text});
  const auto place = [&](double at) {
    return Cell{text_at(result, at, basis),
                result.domain.is_number() ? std::optional(at) : std::nullopt};
  };
  const auto add_row = [&](Cell from, Cell to) {
    data.rows.push_back({{answers.front().id},
                         std::move(from),
                         std::move(to),
                         {},
                         {},
                         {std::string(name_of(basis))},
                         {},
                         {value_text(is_met)},
                         {common.empty() ? text : ""},
                         {wanted_text(result)}});
  };
  for (const Interval& range : common) add_row(place(range.low), place(range.high));
  if (common.empty()) add_row({}, {});
}

void conclude(const SolveResult& result, Document& document) {
  const std::vector<Answer>& answers = result.answers;
  const bool is_partial = std::ranges::any_of(answers, &Answer::cut_off);
  const bool is_unclear = std::ranges::any_of(answers, &Answer::undecided);
  const auto has_blank = [&](double below) {
    return std::ranges::any_of(
        answers, [&](const Answer& answer) { return answer.first_blank.value_or(below) < below; });
  };
  if (!result.passed()) {
    std::size_t failed = 0;
    for (std::size_t i = 0; i < result.case_count(); ++i) failed += result.is_met_in(i) ? 0 : 1;
    const bool doubted = std::ranges::any_of(
        answers, [](const Answer& answer) { return answer.disagreement.has_value(); });
    const char* where = is_partial            ? "by any value that is not cut off."
                        : has_blank(HUGE_VAL) ? "by any value that has a figure."
                                              : "by any value tried.";
    document.verdict = {doubted ? "Formula differs" : "Not met", Tone::kBad};
    const auto is_open = [](const Answer& one) { return one.passed() || one.undecided > 0; };
    if (!doubted && is_unclear && std::ranges::all_of(answers, is_open))
      document.verdict.text = "Not clearly met";
    document.summary =
        result.case_count() == 1
            ? (doubted ? "from the rule, so its answer cannot be trusted." : where)
            : fmt::format("in {} of {}.", failed, counted(result.case_count(), "case"));
    return;
  }
  const Basis basis = weakest_basis(answers);
  const std::vector<Interval> common = common_ranges(answers);
  document.verdict = {basis == Basis::kSimulation ? "Estimated" : "Solved", Tone::kGood};
  if (is_partial) document.verdict = {"Met", Tone::kDoubtful};
  if (common.empty()) {
    document.summary = fmt::format("in each case, but no one value {}serves them all.",
                                   is_partial ? "that is not cut off " : "");
    return;
  }
  const double start = common.front().low;
  const auto is_unchecked_before = [&](const Answer& answer) {
    return !answer.unchecked.empty() && answer.unchecked.front() < start;
  };
  const char* const doubt = is_partial         ? "values were cut off"
                            : has_blank(start) ? "values before it have no figure"
                            : std::ranges::any_of(answers, is_unchecked_before)
                                ? "the formula is unchecked at values before it"
                                : nullptr;
  if (doubt != nullptr) document.verdict = {"Met", Tone::kDoubtful};
  document.summary = fmt::format("for {}, which {}gives {}{}.", ranges_text(result, common, basis),
                                 is_unclear ? "clearly " : "", wanted_text(result),
                                 result.case_count() > 1 ? " in every case" : "");
  if (doubt != nullptr) document.summary += fmt::format(" But {}, so more may.", doubt);
}

void write_ranges(const SolveResult& result, JsonWriter& json,
                  const std::vector<Interval>& ranges) {
  json.key("value");
  ranges.empty() ? json.null() : json.value(value_at(result, ranges.front().low));
  json.key("ranges").open_array();
  for (const Interval& range : ranges) {
    json.values(std::array{value_at(result, range.low), value_at(result, range.high)});
  }
  json.close_array();
}

void write_answer(const SolveResult& result, JsonWriter& json, const Answer& answer,
                  Spelling spelling) {
  json.open_object().field("id", answer.id);
  if (result.goals.size() > 1) json.field("want", result.goals[answer.goal].text);
  write_ranges(result, json, common_ranges({&answer, 1}));
  json.key("figure");
  answer.ranges.empty() ? json.null() : json.value(answer.ranges.front().low.reading.value);
  json.field("basis", name_of(answer.basis)).field("tried", answer.tried);
  if (result.domain.is_real()) json.field("step", widest_step(result, answer));
  if (!answer.unchecked.empty()) json.field("unchecked", answer.unchecked.size());
  json.field("skipped", answer.skipped);
  json.field_if_any("first_skipped", answer.first_skip.spelled(spelling));
  json.field("undecided", answer.undecided).field("cut_off", answer.cut_off);
  if (answer.trials_lowered_to) json.field("trials_lowered_to", *answer.trials_lowered_to);
  if (const auto& nearest = answer.nearest) {
    json.key("nearest").open_object().field("value", value_at(result, nearest->at));
    json.field("figure", nearest->reading.value).close_object();
  }
  if (const auto& found = answer.disagreement) {
    json.key("disagreement").open_object().field("value", value_at(result, found->at));
    const bool is_exact = found->own.basis == Basis::kExact;
    json.field("formula", found->formula);
    json.field(is_exact ? "exact" : "empirical", found->own.value).close_object();
  }
  json.close_object();
}

void write_case(const SolveResult& result, JsonWriter& json, std::span<const Answer> answers,
                Spelling spelling) {
  if (answers.size() == 1) return write_answer(result, json, answers.front(), spelling);
  json.open_object().field("id", answers.front().id);
  write_ranges(result, json, common_ranges(answers));
  json.field("basis", name_of(weakest_basis(answers))).key("wants").open_array();
  for (const Answer& answer : answers) write_answer(result, json, answer, spelling);
  json.close_array().close_object();
}

}  // namespace

Document document_of(const SolveResult& result, const ReportOptions& options) {
  Document document{.title = result.domain.name + " for " + wanted_text(result)};
  Table data{{{"case"},
              {"from"},
              {"to"},
              {"figure from"},
              {"figure to"},
              {"basis"},
              {"cut off"},
              {"passed"},
              {"warning"}}};
  if (result.goals.size() > 1) data.columns.push_back({"want"});
  for (std::size_t index = 0; index < result.case_count(); ++index) {
    for (const Answer& answer : result.answers_of(index)) {
      describe(result, answer, options.spelling, document.blocks);
      record(result, answer, options.spelling, data, document);
    }
    if (result.goals.size() > 1) combine(result, index, data, document);
  }
  document.data = std::move(data);
  conclude(result, document);
  return document;
}

void write_json(std::ostream& out, const SolveResult& result, const ReportOptions& options) {
  JsonWriter json(out);
  json.open_object().field("format", kJsonFormat).field("for", result.domain.name);
  json.field("want", wanted_text(result));
  write_ranges(result, json, common_ranges(result.answers));
  json.field("passed", result.passed()).key("cases").open_array();
  for (std::size_t index = 0; index < result.case_count(); ++index) {
    write_case(result, json.new_line(), result.answers_of(index), options.spelling);
  }
  json.close_array().close_object().finish();
}

}  // namespace truehit
