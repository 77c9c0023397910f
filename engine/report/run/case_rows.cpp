#include "engine/report/run/case_rows.h"

#include <fmt/format.h>

#include <utility>

#include "engine/report/figure_text.h"
#include "engine/report/run/findings.h"
#include "engine/text/number_format.h"

namespace truehit::report {
namespace {

TableRow figure_row(TableRow names, const Figure& figure, const FigureText& text) {
  const std::optional<double> none;
  const std::optional<double> z = figure.comparison ? figure.comparison->z : none;
  names.insert(
      names.end(),
      {{text.empirical, figure.empirical},
       {text.interval, figure.interval ? figure.interval->low : none, Tone::kFaint},
       {text.exact, figure.exact},
       {text.formula, figure.formula},
       {z ? fmt::format("{:.2f}", *z) : "", z},
       {text.resolution, figure.comparison ? figure.comparison->resolution : none, Tone::kFaint}});
  return names;
}

}  // namespace

std::string case_label(std::string_view id, std::string_view scenario_name) {
  if (id.starts_with(scenario_name)) id.remove_prefix(scenario_name.size());
  if (id.starts_with('/')) id.remove_prefix(1);
  if (id.starts_with('[') && id.ends_with(']')) id = id.substr(1, id.size() - 2);
  return std::string(id);
}

std::string labelled(const std::string& label, const std::string& text) {
  return label.empty() ? text : label + ": " + text;
}

std::uint64_t case_count(const ScenarioFacts& scenario) {
  std::uint64_t cases = 0;
  for (const GroupFacts& group : scenario.groups) cases += group.cases;
  return cases;
}

CaseRows::CaseRows(std::string scenario_name, double confidence, Spelling spelling)
    : scenario_name_(std::move(scenario_name)),
      spelling_(spelling),
      table_{.columns = {{"case", Align::kLeft, 24},
                         {"output"},
                         {"choice"},
                         {"simulated", Align::kRight},
                         {plain_percent_text(confidence) + " interval", Align::kRight, 17},
                         {"exact", Align::kRight, 7},
                         {"formula", Align::kRight},
                         {.heading = "z", .align = Align::kRight, .is_detail = true},
                         {"resolution", Align::kRight},
                         {"verdict"}},
             .name_columns = 3} {}

void CaseRows::add_note(TableRow subject, std::string text, Tone tone) {
  if (text.empty()) return;
  subject.push_back(note_cell(std::move(text), tone));
  table_.rows.push_back(std::move(subject));
}

void CaseRows::add_output(const OutputResult& output, const CaseResult& result,
                          const std::string& label) {
  table_.rows.push_back(figure_row({{label}, {output.name}, {}}, output.figure,
                                   figure_text(output.figure, output.kind, result.trials)));
  table_.rows.back().push_back(verdict_cell(output, result));
  for (const Share& share : output.shares) {
    if (!can_occur(share)) continue;
    FigureText text = figure_text(share.figure, output.kind, result.trials);
    text.resolution.clear();
    table_.rows.push_back(figure_row({{label}, {output.name}, {share.choice}}, share.figure, text));
  }
  const TableRow subject{{label}, {output.name}};
  if (output.distribution) add_note(subject, distribution_text(*output.distribution));
  add_note(subject, given_text(output, result.trials));
  const std::string no_exact = output.no_exact.spelled(spelling_);
  if (!no_exact.empty() && is_first_mention(output.name + ' ' + no_exact)) {
    add_note(subject, "no exact value: " + no_exact);
  }
}

void CaseRows::add(const CaseResult& result, std::uint64_t usual_trials) {
  const std::string label = case_label(result.id, scenario_name_);
  const std::string note =
      std::exchange(noted_group_, result.group) == result.group ? "" : result.note;
  // A case with one output is one row, and its notes all go below that.
  const bool is_one_row = result.outputs.size() == 1;
  TableRow subject{{label}};
  if (is_one_row && label.empty()) subject.push_back({result.outputs.front().name});

  if (!is_one_row) add_note(subject, note);
  for (const OutputResult& output : result.outputs) add_output(output, result, label);
  if (is_one_row) add_note(subject, note);

  for (const ClaimResult& claim : result.claims) {
    std::string text = claim_finding(claim, result);
    if (!claim.note.empty() && is_first_mention(claim.note)) text += "; " + claim.note;
    if (claim.passed()) {
      add_note(subject, text, claim.expect_refuted ? Tone::kDoubtful : Tone::kFaint);
    } else {
      add_note(subject, "FAILED " + text, Tone::kBad);
    }
  }
  if (result.is_cut_off()) add_note(subject, "FAILED: " + cut_off_reason(result), Tone::kBad);
  if (!result.error.empty()) {
    add_note(subject, "ERROR: " + first_line(result.error), Tone::kBad);
  } else if (result.trials != usual_trials) {
    add_note(subject, trials_text(result.trials));
  }
  if (result.precision && !result.precision->reached) {
    add_note(subject, "short of the precision asked for", Tone::kDoubtful);
  }
}

}  // namespace truehit::report
