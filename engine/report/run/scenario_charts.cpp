#include "engine/report/run/scenario_charts.h"

#include <algorithm>

#include "engine/report/run/case_rows.h"
#include "engine/report/run/size_budget.h"
#include "engine/text/number_format.h"

namespace truehit::report {
namespace {

constexpr std::size_t kMostSweepCharts = 12;
constexpr std::size_t kMostHistograms = 4;
constexpr std::uint64_t kFewestMarks = 200;  // what any chart counts as, for its axes and labels

}  // namespace

ScenarioCharts::ScenarioCharts(const ScenarioFacts& scenario, double confidence,
                               std::uint64_t& marks_left)
    : scenario_(scenario),
      confidence_(confidence),
      marks_left_(marks_left),
      cases_(case_count(scenario)) {}

bool ScenarioCharts::take_marks(std::uint64_t marks) {
  marks = std::max(marks, kFewestMarks);
  if (marks > marks_left_) return false;
  marks_left_ -= marks;
  return true;
}

// Histograms are drawn for evenly spaced cases, and for outputs that differ.
void ScenarioCharts::add_histograms(const CaseResult& result) {
  const bool is_kept = survives_thinning(cases_seen_++, cases_, kMostHistograms);
  for (const OutputResult& output : result.outputs) {
    if (!output.distribution) continue;
    const bool has_place = output.verdict == Verdict::kDiffers
                               ? histograms_.size() < 2 * kMostHistograms
                               : is_kept && histograms_.size() < kMostHistograms;
    if (!has_place || marks_left_ < kFewestMarks) {
      ++left_out_;
    } else if (auto chart = distribution_chart(
                   labelled(case_label(result.id, scenario_.name), output.name), output)) {
      take_marks(kFewestMarks);
      histograms_.push_back(std::move(*chart));
    }
  }
}

void ScenarioCharts::begin_sweep(const CaseResult& first) {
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
      is_thinned_ = is_thinned_ || chart.is_thinned();
      sweeps_.push_back(std::move(chart));
    } else {
      ++left_out_;
    }
  }
}

void ScenarioCharts::end_sweep() {
  for (SweepChart& sweep : sweeps_) {
    if (auto chart = std::move(sweep).finish()) charts_.emplace_back(std::move(*chart));
  }
  sweeps_.clear();
}

void ScenarioCharts::add(const CaseResult& result) {
  if (group_ != result.group) {
    end_sweep();
    if (result.error.empty()) begin_sweep(result);
  }
  for (SweepChart& sweep : sweeps_) sweep.add(result);
  matchups_.add(result);
  add_histograms(result);
}

std::vector<Block> ScenarioCharts::finish(std::optional<Chart> extra) {
  end_sweep();
  for (HeatMap& map : std::move(matchups_).finish()) {
    if (take_marks(map.cells.size())) {
      charts_.emplace_back(Chart(std::move(map)));
    } else {
      ++left_out_;
    }
  }
  for (Chart& chart : histograms_) charts_.emplace_back(std::move(chart));
  if (extra) charts_.emplace_back(std::move(*extra));
  if (is_thinned_) {
    charts_.emplace_back(Paragraph{
        "The charts show evenly spaced values of the sweep, not every one.", Tone::kFaint});
  }
  if (left_out_ != 0 && !charts_.empty()) {
    charts_.emplace_back(
        Paragraph{"Left out: " + counted(left_out_, "more chart") + '.', Tone::kFaint});
  }
  return std::move(charts_);
}

}  // namespace truehit::report
