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

std::string figure_at(const SolveResult& result, const Probe& probe) {
  const bool simulated = probe.reading.basis == Basis::kSimulation;
  const double target = result.goal.target;
  // A mean of 1e-17 reads better as the 0 that was asked for.
  const bool on_target =
      !simulated && result.goal.kind == OutputKind::kMean && probe.reading.admits(target);
  return estimate_text(on_target ? target : probe.reading.value, result.goal.kind,
                       probe.reading.basis, probe.is_rounded);
}

std::vector<Cell> row_of(const SolveResult& result, const ProbeRange& range, const Answer& answer) {
  const auto place = [&](const Probe& probe) {
    return Cell{text_at(result, probe.shown.value_or(probe.at), answer.basis),
                result.domain.is_number() ? std::optional(probe.at) : std::nullopt};
  };
  return {place(range.low),
          place(range.high),
          {figure_at(result, range.low), range.low.reading.value},
          {figure_at(result, range.high), range.high.reading.value}};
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
      result.goal.text, result.domain.name, text_at(result, nearest.at, answer.basis),
      result.goal.name, figure_at(result, nearest));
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

LineChart chart(const SolveResult& result, const Answer& answer) {
  LineChart chart{.title = answer.id,
                  .x = {result.domain.name},
                  .y = {result.goal.name, result.goal.kind != OutputKind::kMean},
                  .series = {{result.goal.name}},
                  .y_levels = {{"target", result.goal.target}}};
  for (const Probe& probe : answer.curve) {
    chart.series.front().points.push_back({probe.at, probe.reading.value});
  }
  return chart;
}

void describe(const SolveResult& result, const Answer& answer, Spelling spelling,
              std::vector<Block>& blocks) {
  blocks.emplace_back(Heading{answer.id});
  const std::span ranges = answer.ranges;
  Table table{{{result.domain.name, Align::kRight},
               {"up to", Align::kRight},
               {result.goal.name, Align::kRight},
               {"at the end", Align::kRight}}};
  for (const ProbeRange& range : ranges.first(std::min(ranges.size(), kMostRangesShown))) {
    std::vector<Cell>& row = table.rows.emplace_back(row_of(result, range, answer));
    if (row[0].text == row[1].text) row[1] = row[3] = {};
  }
  if (!ranges.empty()) blocks.emplace_back(std::move(table));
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
    data.rows.push_back(std::move(row));
  };
  for (const ProbeRange& range : answer.ranges) add_row(row_of(result, range, answer));
  if (answer.ranges.empty()) add_row(std::vector<Cell>(4));

  using Outcome = JunitCheck::Outcome;
  document.checks.push_back(
      {document.title, answer.id, answer.passed() ? Outcome::kPassed : Outcome::kFailed, warning});
  if (answer.passed() && !left_out.empty()) {
    document.checks.push_back(
        {document.title, answer.id + ": values left out", Outcome::kSkipped, left_out});
  }
}

// A range that all cases share starts where one of theirs does.
double shown_start(const SolveResult& result, double at) {
  for (const Answer& answer : result.answers) {
    for (const ProbeRange& range : answer.ranges) {
      if (range.low.at == at && range.low.shown) return *range.low.shown;
    }
  }
  return at;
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
    const auto failed = std::ranges::count(answers, false, &Answer::passed);
    const bool doubted = std::ranges::any_of(
        answers, [](const Answer& answer) { return answer.disagreement.has_value(); });
    const char* where = is_partial            ? "by any value that is not cut off."
                        : has_blank(HUGE_VAL) ? "by any value that has a figure."
                                              : "by any value tried.";
    document.verdict = {doubted ? "Formula differs" : "Not met", Tone::kBad};
    const auto is_open = [](const Answer& one) { return one.passed() || one.undecided > 0; };
    if (!doubted && std::ranges::all_of(answers, is_open))
      document.verdict.text = "Not clearly met";
    document.summary = answers.size() == 1
                           ? (doubted ? "from the rule, so its answer cannot be trusted." : where)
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
  std::string rank = result.domain.is_number() ? "the lowest" : "the first";
  const double start = common.front().low;
  const auto is_unchecked_before = [&](const Answer& answer) {
    return !answer.unchecked.empty() && answer.unchecked.front() < start;
  };
  const char* const doubt = is_partial         ? "values were cut off"
                            : has_blank(start) ? "values before it have no figure"
                            : std::ranges::any_of(answers, is_unchecked_before)
                                ? "the formula is unchecked at values before it"
                                : nullptr;
  if (doubt != nullptr) {
    document.verdict = {"Met", Tone::kDoubtful};
    rank = fmt::format("but {}, so it may not be {}", doubt, rank);
  }
  document.summary = fmt::format("at {} = {}, {} that {}gives {}{}.", result.domain.name,
                                 text_at(result, shown_start(result, start), basis), rank,
                                 is_unclear ? "clearly " : "", result.goal.text,
                                 answers.size() > 1 ? " in every case" : "");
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

}  // namespace

Document document_of(const SolveResult& result, const ReportOptions& options) {
  Document document{.title = result.domain.name + " for " + result.goal.text};
  Table data{{{"case"},
              {"from"},
              {"to"},
              {"figure from"},
              {"figure to"},
              {"basis"},
              {"cut off"},
              {"passed"},
              {"warning"}}};
  for (const Answer& answer : result.answers) {
    describe(result, answer, options.spelling, document.blocks);
    record(result, answer, options.spelling, data, document);
  }
  document.data = std::move(data);
  conclude(result, document);
  return document;
}

void write_json(std::ostream& out, const SolveResult& result, const ReportOptions& options) {
  JsonWriter json(out);
  json.open_object().field("format", kJsonFormat).field("for", result.domain.name);
  json.field("want", result.goal.text);
  write_ranges(result, json, common_ranges(result.answers));
  json.field("passed", result.passed()).key("cases").open_array();
  for (const Answer& answer : result.answers)
    write_answer(result, json.new_line(), answer, options.spelling);
  json.close_array().close_object().finish();
}

}  // namespace truehit
