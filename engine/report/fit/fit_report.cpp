#include "engine/report/fit/fit_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "engine/report/fit/fit_sections.h"
#include "engine/stats/binomial.h"
#include "engine/stats/poisson_binomial.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"

namespace truehit {
namespace {

std::string fit_p_text(double p_value) {
  return p_value == kLeastPValue ? "< 1e-30" : fmt::format("{:.2g}", p_value);
}

std::string error_in_points(double error) {
  return rounded_text(100 * error, 2) + " points";
}

// CSV has one table for tests, unknowns and rivals. A row's `cells` start at the column `first`.
constexpr std::array<std::string_view, 13> kDataColumns = {
    "kind",    "name",     "attempts", "observed", "expected", "p_value",        "resolution",
    "verdict", "estimate", "low",      "high",     "lead",     "attempts_needed"};

void add_data_row(Table& data, const std::string& kind, const std::string& name,
                  std::string_view first, const std::vector<Cell>& cells) {
  std::vector<Cell>& row = data.rows.emplace_back(std::vector<Cell>{{kind}, {name}});
  row.resize(
      static_cast<std::size_t>(std::ranges::find(kDataColumns, first) - kDataColumns.begin()));
  row.insert(row.end(), cells.begin(), cells.end());
}

// A table of tests, each of which is also a row of the CSV and a case of the JUnit report.
class CountTable {
 public:
  CountTable(Document& document, std::string kind, const std::string& first_heading)
      : document_(document), kind_(std::move(kind)), table_{{{first_heading}}} {
    for (const char* heading : {"attempts", "observed", "expected", "p", "resolution"}) {
      table_.columns.push_back({heading, Align::kRight, 8});
    }
    table_.columns.push_back({"verdict"});
  }

  void add(const std::string& label, const CountTest& test) {
    const auto count = [](std::uint64_t n) { return Cell{count_text(n), static_cast<double>(n)}; };
    std::vector<Cell> row = {
        {label},
        count(test.attempts),
        count(test.observed),
        {fmt::format("{:.2f}", test.expected), test.expected},
        {fit_p_text(test.p_value), test.p_value},
        {test.resolution ? error_in_points(*test.resolution) : "", test.resolution},
        test.refutes() ? Cell{.text = "refuted", .tone = Tone::kBad}
                       : Cell{.text = "fits", .tone = Tone::kGood}};
    table_.rows.push_back(row);
    add_data_row(*document_.data, kind_, label, "attempts", {row.begin() + 1, row.end()});
    JunitCheck& check = document_.checks.emplace_back(JunitCheck{kind_, label});
    if (!test.refutes()) return;
    check.outcome = JunitCheck::Outcome::kFailed;
    check.message = fmt::format("observed {}, expected {:.2f}", test.observed, test.expected);
  }

  void finish(Heading heading) {
    if (table_.rows.empty()) return;
    document_.blocks.emplace_back(std::move(heading));
    document_.blocks.emplace_back(std::move(table_));
  }

 private:
  Document& document_;
  std::string kind_;
  Table table_;
};

LineChart calibration_chart(const EventTests& event, double confidence) {
  Series observed{"observed", Series::Style::kPoints};
  Series predicted{"the formula", Series::Style::kDashed};
  const auto add = [&](const CountTest& test) {
    const auto attempts = static_cast<double>(test.attempts);
    const double chance = test.expected / attempts;
    observed.points.push_back({chance, static_cast<double>(test.observed) / attempts,
                               binomial_interval(test.observed, test.attempts, 1 - confidence),
                               test.refutes()});
    predicted.points.push_back({chance, chance});
  };
  for (const CalibrationBin& bin : event.calibration) add(bin.test);
  if (event.calibration.empty()) add(event.total);
  return {.title = "Calibration of " + event.name,
          .x = {"predicted chance", true},
          .y = {"observed rate", true},
          .series = {std::move(predicted), std::move(observed)}};
}

void add_count_tests(Document& document, const FitResult& result) {
  CountTable totals(document, "total", "outcome");
  CountTable groups(document, "group", "group");
  CountTable bins(document, "calibration", "predicted chance");
  for (const EventTests& event : result.fit.events) {
    const std::string prefix = result.is_rate ? "" : event.name + ": ";
    totals.add(event.name, event.total);
    for (const GroupTest& group : event.groups) {
      groups.add(prefix + group.column + "=" + (group.value.empty() ? "(empty)" : group.value),
                 group.test);
    }
    for (const CalibrationBin& bin : event.calibration) {
      const std::string low = percent_text(bin.chances.low, 1);
      const std::string high = percent_text(bin.chances.high, 1);
      bins.add(prefix + (low == high ? low : fmt::format("{} to {}", low, high)), bin.test);
    }
  }
  totals.finish({"Total", result.fit.unknowns.empty() ? "" : "with the unknowns fitted"});
  groups.finish({"Groups"});
  bins.finish({"Calibration"});
  for (const EventTests& event : result.fit.events) {
    document.blocks.emplace_back(Chart(calibration_chart(event, result.confidence)));
  }
}

void add_impossible_rows(Document& document, const HypothesisFit& fit) {
  if (fit.impossible.empty()) return;
  const std::string summary =
      counted(fit.impossible_attempts, "attempt") + " that the formula rules out";
  Table table{{{"line", Align::kRight}, {"outcome"}}};
  for (const ImpossibleRow& row : fit.impossible) {
    table.rows.push_back(
        {{fmt::to_string(row.line), static_cast<double>(row.line)}, {row.outcome}});
    add_data_row(*document.data, "impossible", fmt::format("line {}", row.line), "p_value",
                 {{"0", 0}, {}, {"refuted"}});
  }
  document.blocks.emplace_back(Heading{"Impossible rows", summary});
  document.blocks.emplace_back(std::move(table));
  document.checks.push_back({"rows", "all are possible", JunitCheck::Outcome::kFailed, summary});
}

void add_reading_notes(Document& document, const FitResult& result, Spelling spelling) {
  std::vector<std::string> defaults;
  std::vector<std::string> assignments;
  for (const FilledInput& input : result.fit.filled) {
    std::string text = input.name + (input.value.empty() ? " (worked out)" : "=" + input.value);
    if (input.rows < result.log.rows - result.rows_without_outcome)
      text += " in " + counted(input.rows, "row");
    (input.is_default ? defaults : assignments).push_back(std::move(text));
  }
  const LogFacts& log = result.log;
  std::vector<std::string> left_out;
  const auto count = [&](std::uint64_t n, std::string_view noun, const std::string& why = "") {
    if (n > 0) left_out.push_back(counted(n, noun) + why);
  };
  count(log.title_lines, "line", " above the header");
  count(log.empty_rows, "empty row");
  count(log.repeated_headers, "repeated header");
  count(log.comments, "comment");
  count(log.filtered_out, "row", " by " + spelling({"where"}));
  count(result.rows_without_outcome, "row", " without an outcome");
  document.blocks.emplace_back(
      Heading{"Log", fmt::format("{}: {}, {}", log.name, counted(log.rows, "row"),
                                 counted(result.attempts, "attempt"))});
  const auto list = [&](std::string_view title, const std::vector<std::string>& items) {
    if (items.empty()) return;
    document.blocks.emplace_back(Paragraph{fmt::format("{}: {}.", title, fmt::join(items, ", "))});
  };
  if (log.simulated > 0) {
    document.blocks.emplace_back(
        Paragraph{fmt::format("Simulated: {} rolled by truehit, not observed.",
                              counted(log.simulated, "row")),
                  Tone::kDoubtful});
  }
  list("Left out", left_out);
  list("Columns ignored", log.ignored_columns);
  list("Settings used", assignments);
  list("Defaults used", defaults);
  if (const std::optional<FormulaMismatch>& mismatch = result.fit.mismatch) {
    document.blocks.emplace_back(
        Paragraph{fmt::format("The rule's closed form was tested, but at line {} it gives {} where "
                              "the rule's rolls give {}. To test the rolls, add {}.",
                              mismatch->line, percent_text(mismatch->formula, 3),
                              percent_text(mismatch->exact, 3), spelling({"exact"})),
                  Tone::kDoubtful});
  }
}

void add_estimates_as_data(Table& data, const FitResult& result) {
  const auto text = [](const auto& held) { return fmt::to_string(held); };
  for (const FittedUnknown& unknown : result.fit.unknowns) {
    add_data_row(data, "unknown", unknown.name, "estimate",
                 {{unknown.value ? std::visit(text, *unknown.value) : ""},
                  {"", unknown.interval.low},
                  {"", unknown.interval.high}});
  }
  for (const RivalFit& comparison : result.against) {
    add_data_row(data, "rival", comparison.rival.name, "verdict",
                 {{comparison.separable ? "separable" : "not separable"}});
    std::vector<Cell>& row = data.rows.back();
    row.resize(kDataColumns.size() - 2);
    row.insert(row.end(), {{"", -comparison.advantage}, {"", comparison.attempts_needed}});
  }
}

std::string fit_summary(const FitResult& result) {
  const HypothesisFit& fit = result.fit;
  std::string text = fmt::format("by {}{}, with an overall p of {} at alpha {}.",
                                 counted(result.attempts, "attempt"),
                                 result.log.simulated > 0 ? " (simulated)" : "",
                                 fit_p_text(fit.overall_p_value), number_text(result.alpha));
  if (fit.refuted) return text;
  double coarsest = 0;
  for (const EventTests& event : fit.events)
    coarsest = std::max(coarsest, event.total.resolution.value_or(1));
  if (coarsest == 1) return text + " The log is too short to be sure of catching any error.";
  return text + fmt::format(" It would catch an overall error of {} nine times in ten{}.",
                            error_in_points(coarsest),
                            fit.unknowns.empty() ? "" : ", unless an unknown absorbed it");
}

}  // namespace

Document document_of(const FitResult& result, const ReportOptions& options) {
  Document document{.title = fmt::format("{} against {}", result.fit.name, result.log.name),
                    .verdict = result.fit.refuted ? StyledText{"Refuted", Tone::kBad}
                                                  : StyledText{"Not refuted", Tone::kGood},
                    .summary = fit_summary(result),
                    .data = Table{}};
  for (const std::string_view heading : kDataColumns)
    document.data->columns.push_back({std::string(heading)});
  add_reading_notes(document, result, options.spelling);
  add_count_tests(document, result);
  add_impossible_rows(document, result.fit);
  report::add_unknowns(document, result, options.spelling);
  report::add_rivals(document, result);
  add_estimates_as_data(*document.data, result);
  return document;
}

}  // namespace truehit
