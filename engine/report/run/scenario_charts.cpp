#include "engine/report/run/scenario_charts.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/report/run/case_rows.h"
#include "engine/report/run/size_budget.h"
#include "engine/text/number_format.h"

namespace truehit::report {
namespace {

constexpr std::size_t kMostSweepCharts = 12;
constexpr std::size_t kMostHistograms = 4;
constexpr std::uint64_t kMostHeatSide = 101;
constexpr std::uint64_t kFewestMarks = 200;  // what any chart counts as, for its axes and labels

}  // namespace

ScenarioCharts::ScenarioCharts(const ScenarioFacts& scenario, double confidence,
                               std::uint64_t& marks_left)
    : scenario_(scenario),
      confidence_(confidence),
      marks_left_(marks_left),
      cases_(case_count(scenario)),
      is_of_matchups_(is_of_matchups(scenario)) {}

// Adds a chart if there is room for it.
void ScenarioCharts::offer(std::vector<Block>& charts, Chart chart, std::uint64_t marks) {
  marks = std::max(marks, kFewestMarks);
  if (marks > marks_left_ || charts.size() == kMostSweepCharts) {
    ++left_out_;
    return;
  }
  marks_left_ -= marks;
  charts.emplace_back(std::move(chart));
}

// Histograms are drawn for evenly spaced cases, and for outputs that differ.
void ScenarioCharts::add_histograms(const CaseResult& result) {
  const bool is_kept = survives_thinning(cases_seen_++, cases_, kMostHistograms);
  for (const OutputResult& output : result.outputs) {
    if (!output.distribution) continue;
    const bool has_place = output.verdict == Verdict::kDiffers
                               ? histograms_.size() < 2 * kMostHistograms
                               : is_kept && histograms_.size() < kMostHistograms;
    if (!has_place) {
      ++left_out_;
    } else if (auto chart = distribution_chart(
                   labelled(case_label(result.id, scenario_.name), output.name), output)) {
      offer(histograms_, std::move(*chart), kFewestMarks);
    }
  }
}

void ScenarioCharts::begin_group(const CaseResult& first) {
  group_ = first.group;
  grid_ = is_of_matchups_ ? CaseGrid::of_matchups(scenario_, first)
                          : CaseGrid::of_sweep(scenario_, first, kMostHeatSide, kMostHeatSide);
  const std::vector<AxisFacts> axes = varying_axes(scenario_, first);
  if (axes.size() != 1) return;
  const std::string label = case_label(scenario_.groups[first.group].name, scenario_.name);
  for (const OutputResult& output : first.outputs) {
    lines_.emplace_back(labelled(label, fmt::format("{} by {}", output.name, axes[0].name)), output,
                        axes[0], confidence_);
  }
}

void ScenarioCharts::end_group() {
  for (const SweepChart& lines : std::exchange(lines_, {})) {
    const LineChart& chart = lines.chart();
    if (!chart.series.empty()) offer(charts_, chart, chart.series.front().points.size());
  }
  if (!grid_) return;
  for (const HeatMap& map : grid_->heat_maps()) offer(charts_, map, map.cells.size());
  grid_.reset();
}

void ScenarioCharts::add(const CaseResult& result) {
  if (group_ != result.group && !(is_of_matchups_ && grid_)) {
    end_group();
    if (result.error.empty()) begin_group(result);
  }
  for (SweepChart& lines : lines_) is_thinned_ |= !lines.add(result);
  if (grid_) is_thinned_ |= !grid_->add(result);
  add_histograms(result);
}

std::vector<Block> ScenarioCharts::finish(std::optional<Chart> extra) {
  end_group();
  charts_.insert(charts_.end(), histograms_.begin(), histograms_.end());
  if (extra) charts_.emplace_back(std::move(*extra));
  if (charts_.empty()) return {};
  if (is_thinned_) {
    charts_.emplace_back(Paragraph{
        "The charts show evenly spaced values of the sweep, not every one.", Tone::kFaint});
  }
  if (left_out_ != 0) {
    charts_.emplace_back(
        Paragraph{"Left out: " + counted(left_out_, "more chart") + '.', Tone::kFaint});
  }
  return std::move(charts_);
}

}  // namespace truehit::report
