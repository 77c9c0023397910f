#include "engine/report/reports.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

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
constexpr std::array<std::string_view, 14> kDataColumns = {
    "kind",    "name",     "attempts", "observed", "expected", "p_value",         "resolution",
    "verdict", "estimate", "low",      "high",     "lead",     "attempts_needed", "note"};

void add_data_row(Document& document, const std::string& kind, const std::string& name,
                  std::string_view first, const TableRow& cells) {
  const auto start = std::ranges::find(kDataColumns, first) - kDataColumns.begin();
  TableRow& row = document.data->rows.emplace_back(TableRow{{kind}, {name}});
  row.resize(static_cast<std::size_t>(start));
  row.insert(row.end(), cells.begin(), cells.end());
}

// A warning is a paragraph, a row of the CSV and a skipped case of the JUnit report.
void add_warning(Document& document, const std::string& name, std::string text,
                 const std::string& listing = "") {
  document.blocks.emplace_back(Paragraph{text, Tone::kDoubtful});
  if (!listing.empty()) {
    document.blocks.emplace_back(Listing{listing});
    text += ' ' + listing;
  }
  add_data_row(document, "warning", name, "note", {{first_line(text)}});
  document.checks.push_back({"notes", name, JunitCheck::Outcome::kSkipped, std::move(text)});
}

void add_section(Document& document, Heading heading, Table table) {
  if (table.rows.empty()) return;
  document.blocks.emplace_back(std::move(heading));
  document.blocks.emplace_back(std::move(table));
}

Table test_table(const std::string& first_heading) {
  Table table{{{first_heading}}};
  for (const char* heading : {"attempts", "observed", "expected", "p", "resolution"}) {
    table.columns.push_back({heading, Align::kRight, 8});
  }
  table.columns.push_back({"verdict"});
  return table;
}

// A failed test refutes nothing while the unknowns may have better values.
Cell failure_cell(const HypothesisFit& fit) {
  return fit.doubt ? Cell{"undecided", {}, Tone::kDoubtful} : Cell{"refuted", {}, Tone::kBad};
}

// A test is a row of its table, a row of the CSV and a case of the JUnit report.
void add_test(Document& document, Table& table, const std::string& kind, const std::string& label,
              const CountTest& test, const HypothesisFit& fit) {
  const auto count = [](std::uint64_t n) { return Cell{count_text(n), static_cast<double>(n)}; };
  const TableRow row = {{label},
                        count(test.attempts),
                        count(test.observed),
                        {fmt::format("{:.2f}", test.expected), test.expected},
                        {fit_p_text(test.p_value), test.p_value},
                        {test.resolution ? error_in_points(*test.resolution) : "", test.resolution},
                        test.refutes() ? failure_cell(fit) : Cell{"fits", {}, Tone::kGood}};
  table.rows.push_back(row);
  add_data_row(document, kind, label, "attempts", {row.begin() + 1, row.end()});
  JunitCheck& check = document.checks.emplace_back(JunitCheck{kind, label});
  if (!test.refutes()) return;
  check.outcome = JunitCheck::Outcome::kFailed;
  check.message = fmt::format("observed {}, expected {:.2f}", test.observed, test.expected);
  if (fit.doubt) check.message = "undecided, since the search has not settled: " + check.message;
}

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
  Table totals = test_table("outcome");
  Table groups = test_table("group");
  Table bins = test_table("predicted chance");
  for (const EventTests& event : result.fit.events) {
    const std::string prefix = result.is_rate ? "" : event.name + ": ";
    add_test(document, totals, "total", event.name, event.total, result.fit);
    for (const GroupTest& group : event.groups) {
      const std::string label =
          group.column + "=" + (group.value.empty() ? "(empty)" : group.value);
      add_test(document, groups, "group", prefix + label, group.test, result.fit);
    }
    for (const CalibrationBin& bin : event.calibration) {
      const std::string low = percent_text(bin.chances.low, 1);
      const std::string high = percent_text(bin.chances.high, 1);
      const std::string label = low == high ? low : fmt::format("{} to {}", low, high);
      add_test(document, bins, "calibration", prefix + label, bin.test, result.fit);
    }
  }
  add_section(document, {"Total", result.fit.unknowns.empty() ? "" : "with the unknowns fitted"},
              totals);
  add_section(document, {"Groups"}, groups);
  add_section(document, {"Calibration"}, bins);
  Table bands = test_table("band");
  for (const BandTest& band : result.fit.bands)
    add_test(document, bands, "band", band.name, band.test, result.fit);
  add_section(document, {"Bands", "of each row's own distribution"}, bands);
  for (const EventTests& event : result.fit.events) {
    document.blocks.emplace_back(Chart(calibration_chart(event, result.confidence)));
  }
}

void add_impossible_rows(Document& document, const HypothesisFit& fit) {
  if (fit.impossible.empty()) return;
  const std::string summary = counted(fit.impossible_attempts, "attempt") +
                              " that the formula rules out" +
                              (fit.unknowns.empty() ? "" : ", at the best values found");
  Table table{{{"line", Align::kRight}, {"outcome"}}};
  for (const ImpossibleRow& row : fit.impossible) {
    table.rows.push_back(
        {{fmt::to_string(row.line), static_cast<double>(row.line)}, {row.outcome}});
    add_data_row(document, "impossible", fmt::format("line {}", row.line), "p_value",
                 {{"0", 0}, {}, failure_cell(fit)});
  }
  add_section(document, {"Impossible rows", summary}, table);
  document.checks.push_back({"rows", "all are possible", JunitCheck::Outcome::kFailed, summary});
}

void add_reading_notes(Document& document, const FitResult& result, Spelling spelling) {
  constexpr std::size_t kFewDefaults = 5;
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
  count(log.sum_lines.size(), "row",
        fmt::format(" of sums (line {}{})", log.sum_lines.empty() ? 0 : log.sum_lines.front(),
                    log.sum_lines.size() > 1 ? " is the first" : ""));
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
    add_warning(document, "simulated rows",
                fmt::format("Simulated: {} rolled by truehit, not observed.",
                            counted(log.simulated, "row")));
  }
  list("Every chance is given the row's value of", log.given);
  list("Left out", left_out);
  list("Columns ignored", log.ignored_columns);
  list("Settings used", assignments);
  if (const std::optional<FormulaMismatch>& mismatch = result.fit.mismatch) {
    add_warning(document, "closed form",
                fmt::format("The rule's closed form was tested, but at line {} it gives {} where "
                            "the rule's rolls give {}. To test the rolls, add {}.",
                            mismatch->line, percent_text(mismatch->formula, 3),
                            percent_text(mismatch->exact, 3), spelling({"exact"})));
  }
  if (defaults.size() > kFewDefaults) {
    document.blocks.emplace_back(
        Heading{.text = counted(defaults.size(), "default"), .level = Heading::Level::kFolded});
  }
  list("Defaults used", defaults);
}

// Three digits, and more where the interval is too narrow for three to show it.
std::string unknown_number_text(const FittedUnknown& unknown, double value) {
  const double ratio = std::abs(value) / (unknown.interval.high - unknown.interval.low);
  const double finer = ratio > 2 ? std::min(ratio / 2, 1e9) : 1;  // the ratio may be 0 / 0
  return rounded_text(value, 3 + static_cast<int>(std::log10(finer)));
}

std::string unknown_value_text(const FittedUnknown& unknown, const ScalarValue& value) {
  const auto* number = std::get_if<double>(&value);
  return number != nullptr ? unknown_number_text(unknown, *number) : value_text(value);
}

std::string ends_text(const FittedUnknown& unknown, Interval ends) {
  const auto text = [&](double end) { return unknown_number_text(unknown, end); };
  if (std::isinf(ends.low) && std::isinf(ends.high)) return "open at both ends";
  if (std::isinf(ends.high)) return text(ends.low) + " or more (open)";
  if (std::isinf(ends.low)) return text(ends.high) + " or less (open)";
  return text(ends.low) + " to " + text(ends.high);
}

std::vector<std::string> values_that_fit(const FittedUnknown& unknown) {
  std::vector<std::string> values;
  for (const ProfilePoint& point : unknown.profile) {
    if (point.fits) values.push_back(unknown_value_text(unknown, point.value));
  }
  return values;
}

std::string unknown_remark(const FittedUnknown& unknown, const HypothesisFit& fit) {
  if (unknown.value && fit.impossible_attempts > 0)
    return "not to be trusted while rows are impossible";
  if (!unknown.unsettled_ends.empty()) {
    return "may be wider: the search gave up at " +
           (unknown.unsettled_ends.size() > 1
                ? "both ends"
                : unknown_number_text(unknown, unknown.unsettled_ends.front()));
  }
  if (!unknown.confounded_with.empty()) {
    return fmt::format("cannot be told apart from {}", fmt::join(unknown.confounded_with, ", "));
  }
  if (!unknown.value) {
    return fit.doubt || fit.impossible_attempts > 0 ? "no value tried made a difference"
                                                    : "no row depends on it";
  }
  if (!unknown.is_number) return values_that_fit(unknown).size() > 1 ? "not separable" : "";
  if (!unknown.limiting_ends.empty()) {
    return fmt::format("your range stops the search at {}",
                       fmt::join(unknown.limiting_ends, " and "));
  }
  const std::optional<Interval>& top = unknown.flat_top;
  if (!top || unknown_number_text(unknown, top->low) == unknown_number_text(unknown, top->high))
    return "";
  return "equally good: " + ends_text(unknown, *top);
}

LineChart likelihood_chart(const FittedUnknown& unknown) {
  LineChart chart{.title = "Likelihood of " + unknown.name,
                  .x = {unknown.name},
                  .y = {"relative log-likelihood"},
                  .y_levels = {{"interval", -unknown.threshold}}};
  Series curve{"profile", unknown.is_number ? Series::Style::kLine : Series::Style::kPoints};
  // An open plateau is cut short, since it may be a million times as wide as the slope before it.
  Interval shown;
  if (const std::optional<Interval>& top = unknown.flat_top) {
    const auto [low, high] = unknown.interval;
    if (std::isfinite(low) && std::isinf(top->high)) shown.high = 3 * top->low - 2 * low;
    if (std::isfinite(high) && std::isinf(top->low)) shown.low = 3 * top->high - 2 * high;
  }
  for (const ProfilePoint& point : unknown.profile) {
    if (std::isinf(point.drop)) continue;
    if (!unknown.is_number) {
      curve.points.push_back({static_cast<double>(chart.x.names.size()), -point.drop});
      chart.x.names.push_back(unknown_value_text(unknown, point.value));
    } else if (point.drop <= 4 * unknown.threshold) {
      curve.points.push_back(
          {std::clamp(std::get<double>(point.value), shown.low, shown.high), -point.drop});
    }
  }
  if (unknown.is_number) chart.x_levels = {{"estimate", std::get<double>(*unknown.value)}};
  chart.series = {std::move(curve)};
  return chart;
}

std::string rival_verdict(const RivalFit& comparison) {
  if (!comparison.attempts_needed && !comparison.separable)
    return "not separable: the same for every row";
  const std::string side = comparison.advantage > 0 ? "worse" : "better";
  return comparison.separable
             ? side
             : "not separable" + (comparison.advantage == 0 ? "" : ", leans " + side);
}

// Whether the rule's refusals matter. A search of a wide range meets some far from the values that
// fit.
bool is_hemmed_by_refusals(const HypothesisFit& fit) {
  const auto is_border = [](const ProfilePoint& left, const ProfilePoint& right) {
    return (left.fits && std::isinf(right.drop)) || (right.fits && std::isinf(left.drop));
  };
  return fit.failed || std::ranges::any_of(fit.unknowns, [&](const FittedUnknown& unknown) {
           return std::ranges::adjacent_find(unknown.profile, is_border) != unknown.profile.end();
         });
}

Message doubt_text(Doubt doubt, const HypothesisFit& fit) {
  const Message range = setting("unknown", "NAME=LOW..HIGH");
  const Message narrower = fit.unknowns.size() == 1
                               ? "Narrow the range with " + range + "."
                               : "Narrow the ranges with " + range +
                                     ", or give one of the unknowns a value with " +
                                     setting("set") + ".";
  switch (doubt) {
    case Doubt::kDisagree:
      return "searches from different starts ended on different peaks. " + narrower;
    case Doubt::kNarrow:
      return "values that make every row possible may lie between those that were tried. " +
             (fit.impossible.empty() ? narrower
                                     : "Check the impossible rows for mistakes. " + narrower);
    case Doubt::kFlat:
      return "rows read an unknown, but nothing in the likelihood leads to its value. Say where to "
             "look with " +
             range + ".";
    case Doubt::kCutShort:
      return "it could not get past an end of an interval. " + narrower +
             " If the solver gave up there, try a larger " + setting("exact_budget") +
             " or a `formula`.";
    case Doubt::kFar:
      return "the likelihood was still rising where the search of an open range ended. Say where "
             "to look with " +
             range + ".";
  }
  return {};
}

void add_unknowns(Document& document, const FitResult& result, Spelling spelling) {
  Table table{{{"unknown"},
               {"estimate", Align::kRight},
               {plain_percent_text(result.confidence) + " interval"},
               {"note"}}};
  for (const FittedUnknown& unknown : result.fit.unknowns) {
    table.rows.push_back(
        {{unknown.name},
         {unknown.value ? unknown_value_text(unknown, *unknown.value) : "none"},
         {unknown.is_number ? ends_text(unknown, unknown.interval)
                            : fmt::to_string(fmt::join(values_that_fit(unknown), ", "))},
         {.text = unknown_remark(unknown, result.fit), .tone = Tone::kDoubtful}});
    add_data_row(document, "unknown", unknown.name, "estimate",
                 {{unknown.value ? value_text(*unknown.value) : ""},
                  {"", unknown.interval.low},
                  {"", unknown.interval.high}});
  }
  add_section(document, {"Unknowns", "by maximum likelihood"}, table);
  if (result.fit.doubt) {
    const Message text = "The search has not settled: " + doubt_text(*result.fit.doubt, result.fit);
    add_warning(document, "search", text.spelled(spelling));
  }
  if (!result.fit.refusal.empty() && is_hemmed_by_refusals(result.fit)) {
    add_warning(document, "refused values",
                "Values that the rule refuses were left out. The first:",
                result.fit.refusal.spelled(spelling));
  }
  for (const FittedUnknown& unknown : result.fit.unknowns) {
    if (unknown.value) document.blocks.emplace_back(Chart(likelihood_chart(unknown)));
  }
}

void add_rivals(Document& document, const FitResult& result) {
  Table table{{{"rival"},
               {"expected", Align::kRight},
               {"its tests"},
               {"lead", Align::kRight},
               {"attempts to tell", Align::kRight},
               {"verdict"}}};
  for (const RivalFit& comparison : result.against) {
    const HypothesisFit& rival = comparison.rival;
    const double expected = rival.events.front().total.expected;
    const double lead = 0 - comparison.advantage;
    const std::optional<double> needed = comparison.attempts_needed;
    table.rows.push_back(
        {{rival.name},
         result.is_rate ? Cell{fmt::format("{:.2f}", expected), expected} : Cell{},
         rival.failed ? failure_cell(rival) : Cell{"pass"},
         std::isinf(lead) ? Cell{"decisive"} : Cell{fmt::format("{:+.2f}", lead), lead},
         needed ? Cell{rough_count_text(*needed), needed} : Cell{},
         {.text = rival_verdict(comparison),
          .tone = comparison.separable ? Tone::kStrong : Tone::kDoubtful}});
    const Cell verdict{comparison.separable ? "separable" : "not separable"};
    add_data_row(document, "rival", rival.name, "verdict",
                 {verdict, {}, {}, {}, {"", -comparison.advantage}, {"", needed}});
  }
  const std::string remark = fmt::format(
      "a lead of {:.1f} in log-likelihood, either way, settles it", -std::log(result.alpha));
  add_section(document, {"Rivals", remark}, table);
}

std::string fit_summary(const FitResult& result) {
  const HypothesisFit& fit = result.fit;
  std::string text = fmt::format("by {}{}, with an overall p of {} at alpha {}.",
                                 counted(result.attempts, "attempt"),
                                 result.log.simulated > 0 ? " (simulated)" : "",
                                 fit_p_text(fit.overall_p_value), number_text(result.alpha));
  if (fit.undecided())
    return text + " That is at the best values found, and the search may have missed better ones.";
  if (fit.refuted()) return text;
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
                    .verdict = result.fit.refuted()     ? StyledText{"Refuted", Tone::kBad}
                               : result.fit.undecided() ? StyledText{"Undecided", Tone::kDoubtful}
                                                        : StyledText{"Not refuted", Tone::kGood},
                    .summary = fit_summary(result),
                    .data = Table{}};
  for (const std::string_view heading : kDataColumns)
    document.data->columns.push_back({std::string(heading)});
  add_reading_notes(document, result, options.spelling);
  add_count_tests(document, result);
  add_impossible_rows(document, result.fit);

  // The estimates and the rivals are the answer, so a file opens with them.
  std::vector<Block> evidence = std::exchange(document.blocks, {});
  add_unknowns(document, result, options.spelling);
  add_rivals(document, result);
  document.highlights = std::exchange(document.blocks, std::move(evidence));
  std::stable_partition(document.data->rows.begin(), document.data->rows.end(),
                        [](const TableRow& row) { return row.front().text != "warning"; });
  std::ranges::stable_sort(document.checks, std::greater{}, &JunitCheck::suite);  // total first
  return document;
}

}  // namespace truehit
