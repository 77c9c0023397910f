#include "engine/report/run/case_rows.h"

#include <fmt/format.h>

#include "engine/report/distribution_text.h"
#include "engine/report/figure_text.h"
#include "engine/report/run/findings.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"

namespace truehit::report {
namespace {

constexpr std::size_t kStep = 2;  // of indent, for what belongs to the line above

std::vector<StyledText> figure_row(std::string label, const FigureText& text, StyledText verdict) {
  return {{std::move(label)}, {text.empirical}, {text.interval, Tone::kFaint},
          {text.exact},       {text.formula},   {text.resolution, Tone::kFaint},
          std::move(verdict)};
}

}  // namespace

std::string case_label(std::string_view id, std::string_view scenario_name) {
  if (id.starts_with(scenario_name)) id.remove_prefix(scenario_name.size());
  if (id.starts_with('/')) id.remove_prefix(1);
  if (id.starts_with('[') && id.ends_with(']')) id = id.substr(1, id.size() - 2);
  return std::string(id);
}

CaseRows::CaseRows(std::string scenario_name, double confidence)
    : scenario_name_(std::move(scenario_name)),
      table_({{"", Align::kLeft, 24},
              {"simulated", Align::kRight},
              {plain_percent_text(confidence) + " interval", Align::kRight, 17},
              {"exact", Align::kRight, 7},
              {"formula", Align::kRight},
              {"resolution", Align::kRight},
              {"verdict"}}) {}

void CaseRows::add_remark(const std::string& text, std::size_t indent) {
  if (!text.empty()) table_.add_note({text, Tone::kFaint}, indent);
}

void CaseRows::add_output(const OutputResult& output, const CaseResult& result, std::string label,
                          std::size_t indent) {
  const std::string margin(indent, ' ');
  table_.add_row(figure_row(margin + std::move(label),
                            figure_text(output.figure, output.kind, result.trials),
                            verdict_cell(output.verdict)));
  for (const Share& share : output.shares) {
    if (!can_occur(share)) continue;
    FigureText text = figure_text(share.figure, output.kind, result.trials);
    text.resolution.clear();
    table_.add_row(figure_row(margin + std::string(kStep, ' ') + share.choice, text, {}));
  }
  if (output.distribution) add_remark(distribution_text(*output.distribution), indent + kStep);
  add_remark(given_text(output, result.trials), indent + kStep);
  if (!output.no_exact.empty() &&
      explained_.insert(output.name + ' ' + output.no_exact.spelled()).second) {
    add_remark("no exact value: " + output.no_exact.spelled(), indent + kStep);
  }
}

void CaseRows::add_claims(const CaseResult& result, std::size_t indent) {
  for (const ClaimResult& claim : result.claims) {
    std::string text = claim_finding(claim, result);
    if (!claim.note.empty() && explained_.insert(claim.note).second) text += "; " + claim.note;
    if (!claim.passed()) {
      table_.add_note({"FAILED " + text, Tone::kBad}, indent);
    } else {
      table_.add_note({text, claim.expect_refuted ? Tone::kDoubtful : Tone::kFaint}, indent);
    }
  }
}

void CaseRows::add(const CaseResult& result) {
  const std::string label = case_label(result.id, scenario_name_);
  const std::size_t indent = label.empty() && result.outputs.size() != 1 ? 0 : kStep;
  const auto add_case_note = [&] {
    if (result.group != noted_group_) add_remark(result.note, indent);
    noted_group_ = result.group;
  };
  if (result.outputs.size() == 1) {
    const OutputResult& only = result.outputs.front();
    if (!label.empty()) table_.set_heading(0, only.name);
    add_output(only, result, label.empty() ? only.name : label, 0);
    add_case_note();
  } else {
    if (!label.empty()) table_.add_note({label});
    add_case_note();
    for (const OutputResult& output : result.outputs)
      add_output(output, result, output.name, indent);
  }
  add_claims(result, indent);
  if (result.is_cut_off())
    table_.add_note({"FAILED: " + cut_off_reason(result), Tone::kBad}, indent);
  if (!result.error.empty()) {
    table_.add_note({"ERROR: " + first_line(result.error), Tone::kBad}, indent);
  }
}

}  // namespace truehit::report
