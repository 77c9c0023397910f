#include "engine/report/run/scenario_charts.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/report/figure_text.h"
#include "engine/report/run/case_rows.h"
#include "engine/report/run/size_budget.h"
#include "engine/report/run/findings.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"

namespace truehit::report {
namespace {

constexpr std::size_t kMostSweepCharts = 12;  // of a scenario, as are the next two
constexpr std::size_t kMostHistograms = 4;
constexpr std::size_t kMostRemarks = 10;
constexpr std::uint64_t kMarksOfAnyChart = 200;  // the least that one counts as

std::vector<Cell> figure_cells(const std::string& label, std::string name, const Figure& figure,
                               const FigureText& text, const StyledText& verdict) {
  const std::optional<double> none;
  const std::optional<double> z = figure.comparison ? figure.comparison->z : none;
  return {{label},
          {std::move(name)},
          {text.empirical, figure.empirical},
          {text.interval, figure.interval ? figure.interval->low : none, Tone::kFaint},
          {text.exact, figure.exact},
          {text.formula, figure.formula},
          {z ? fmt::format("{:.2f}", *z) : "", z},
          {text.resolution, figure.comparison ? figure.comparison->resolution : none, Tone::kFaint},
          {verdict.text, none, verdict.tone}};
}

std::uint64_t rows_of_case(const CaseResult& result) {
  std::uint64_t rows = 0;
  for (const OutputResult& output : result.outputs) {
    rows += std::max<std::size_t>(output.shares.size(), 1);
  }
  return std::max<std::uint64_t>({rows, result.claims.size(), 1});
}

std::string labelled(const std::string& label, const std::string& text) {
  return label.empty() ? text : label + ": " + text;
}

}  // namespace

std::uint64_t case_count(const ScenarioFacts& scenario) {
  std::uint64_t cases = 0;
  for (const GroupFacts& group : scenario.groups) cases += group.cases;
  return cases;
}

ScenarioBlocks::ScenarioBlocks(const ScenarioFacts& scenario, double confidence,
                               std::uint64_t most_rows, Room& room)
    : scenario_(scenario),
      confidence_(confidence),
      most_rows_(most_rows),
      room_(room),
      cases_(case_count(scenario)),
      figures_{{{"case"},
                {"output"},
                {"simulated", Align::kRight},
                {plain_percent_text(confidence) + " interval", Align::kRight},
                {"exact", Align::kRight},
                {"formula", Align::kRight},
                {"z", Align::kRight},
                {"resolution", Align::kRight},
                {"verdict"}}},
      claims_{{{"case"}, {"claim"}, {"note"}, {"check"}}} {}

void ScenarioBlocks::add_rows(const CaseResult& result, const std::string& label) {
  if (!result.error.empty()) {
    figures_.rows.push_back(figure_cells(label, {}, {}, {}, {"ERROR", Tone::kBad}));
  }
  for (const OutputResult& output : result.outputs) {
    const StyledText verdict =
        result.is_cut_off() ? StyledText{"CUT OFF", Tone::kBad} : verdict_cell(output.verdict);
    const auto add_row = [&](std::string name, const Figure& figure) {
      figures_.rows.push_back(figure_cells(label, std::move(name), figure,
                                           figure_text(figure, output.kind, result.trials),
                                           verdict));
    };
    const std::size_t before = figures_.rows.size();
    for (const Share& share : output.shares) {
      if (can_occur(share)) add_row(output.name + " = " + share.choice, share.figure);
    }
    if (figures_.rows.size() == before) add_row(output.name, output.figure);
  }
  for (const ClaimResult& claim : result.claims) {
    claims_.rows.push_back(
        {{label},
         {claim_finding(claim, result)},
         {claim.note, {}, Tone::kFaint},
         claim.passed() ? Cell{"passed", {}, Tone::kGood} : Cell{"FAILED", {}, Tone::kBad}});
  }
}

void ScenarioBlocks::add_remarks(const CaseResult& result, const std::string& label) {
  const auto add_remark = [&](const std::string& subject, const std::string& text) {
    if (text.empty()) return;
    std::string remark = labelled(subject, text);
    if (remarks_.size() < kMostRemarks) {
      remarks_.insert(std::move(remark));
    } else if (!remarks_.contains(remark)) {
      has_more_remarks_ = true;
    }
  };
  add_remark(case_label(scenario_.groups[result.group].name, scenario_.name), result.note);
  if (result.precision && !result.precision->reached) {
    add_remark(label, "short of the precision asked for");
  }
  for (const OutputResult& output : result.outputs) {
    add_remark("No exact value for " + output.name, output.no_exact.spelled());
    if (output.n == 0) add_remark(labelled(label, output.name), given_text(output, result.trials));
  }
}

bool ScenarioBlocks::take_marks(std::uint64_t marks) {
  marks = std::max(marks, kMarksOfAnyChart);
  if (marks > room_.marks) return false;
  room_.marks -= marks;
  return true;
}

// Those of the first case, and of cases spread evenly after it or that differ.
void ScenarioBlocks::add_histograms(const CaseResult& result, const std::string& label) {
  const bool is_picked = is_even_pick(counts_.cases, cases_, kMostHistograms);
  for (const OutputResult& output : result.outputs) {
    if (!output.distribution) continue;
    const bool differs = output.verdict == Verdict::kDiffers;
    const bool has_place = differs ? histograms_.size() < 2 * kMostHistograms
                                   : is_picked && histograms_.size() < kMostHistograms;
    if (!has_place || room_.marks < kMarksOfAnyChart) {
      ++charts_left_out_;
    } else if (auto chart = distribution_chart(labelled(label, output.name), output)) {
      take_marks(kMarksOfAnyChart);
      histograms_.push_back(std::move(*chart));
    }
  }
}

void ScenarioBlocks::open_sweep(const CaseResult& first) {
  group_ = first.group;
  const GroupFacts& group = scenario_.groups[first.group];
  const std::vector<AxisFacts> axes = varying_axes(group, first);
  if (axes.empty() || axes.size() > 2) return;
  const std::string by = " by " + axes[0].name + (axes.size() == 2 ? " and " + axes[1].name : "");
  for (const OutputResult& output : first.outputs) {
    if (axes.size() == 2 && output.kind == OutputKind::kShares) continue;
    SweepChart chart(labelled(case_label(group.name, scenario_.name), output.name + by), output,
                     axes, confidence_);
    if (charts_.size() + sweeps_.size() < kMostSweepCharts && take_marks(chart.most_marks())) {
      has_thinned_chart_ = has_thinned_chart_ || chart.is_thinned();
      sweeps_.push_back(std::move(chart));
    } else {
      ++charts_left_out_;
    }
  }
}

void ScenarioBlocks::close_sweep() {
  for (SweepChart& sweep : sweeps_) {
    if (auto chart = std::move(sweep).finish()) charts_.push_back(std::move(*chart));
  }
  sweeps_.clear();
}

void ScenarioBlocks::add(const CaseResult& result) {
  if (group_ != result.group) {
    close_sweep();
    if (result.error.empty()) open_sweep(result);
  }
  for (SweepChart& sweep : sweeps_) sweep.add(result);
  matchups_.add(result);

  const std::string label = case_label(result.id, scenario_.name);
  const std::uint64_t rows = rows_of_case(result);
  const std::uint64_t most_cases = std::max<std::uint64_t>(most_rows_ / rows, 2);
  bool is_shown = is_even_pick(counts_.cases, cases_, most_cases);
  if (!is_shown && !result.passed() && room_.failed_rows >= rows) {
    room_.failed_rows -= rows;
    is_shown = true;
  }
  if (is_shown) {
    add_rows(result, label);
    add_remarks(result, label);
    ++cases_shown_;
  }
  add_histograms(result, label);
  counts_.add(result);
}

void ScenarioBlocks::finish(std::vector<Block>& blocks, std::optional<Chart> extra) {
  close_sweep();
  for (HeatMap& map : std::move(matchups_).finish()) {
    if (take_marks(map.cells.size())) {
      charts_.emplace_back(std::move(map));
    } else {
      ++charts_left_out_;
    }
  }
  const bool has_charts = !charts_.empty() || !histograms_.empty();
  if (!scenario_.description.empty()) blocks.emplace_back(Paragraph{scenario_.description});
  for (Chart& chart : charts_) blocks.emplace_back(std::move(chart));
  for (Chart& chart : histograms_) blocks.emplace_back(std::move(chart));
  if (extra) blocks.emplace_back(std::move(*extra));
  blocks.emplace_back(std::move(figures_));
  blocks.emplace_back(std::move(claims_));
  const auto say = [&](std::string text) {
    blocks.emplace_back(Paragraph{std::move(text), Tone::kFaint});
  };
  for (const std::string& remark : remarks_) say(remark);
  if (has_more_remarks_) say("More notes are left out. --out FILE.json gives each.");
  if (cases_shown_ < counts_.cases) {
    say(fmt::format("The table shows {} of {}. --all or --out FILE.csv gives each.",
                    count_text(cases_shown_), counted(counts_.cases, "case")));
  }
  if (has_thinned_chart_) say("The charts show evenly spaced values of the sweep, not every one.");
  if (has_charts && charts_left_out_ != 0) {
    say("Left out: " + counted(charts_left_out_, "more chart") + '.');
  }
}

}  // namespace truehit::report
