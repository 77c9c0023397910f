// The charts of a run's sweeps of one input.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "engine/report/run/case_grid.h"
#include "engine/report/run/chart_room.h"
#include "engine/report/run/findings.h"
#include "engine/report/run/sections.h"
#include "engine/report/run/shared_lines.h"
#include "engine/text/number_format.h"

namespace truehit::report {
namespace {

// One output of one sweep, with a line for each method or for each choice.
class SweepChart {
 public:
  SweepChart(const std::string& label, const OutputResult& output, const std::string& input,
             double confidence)
      : chart_{labelled(label, fmt::format("{} by {}", output.name, input)),
               {input},
               {output.name, output.kind != OutputKind::kMean}},
        simulated_name_("simulated, with " + plain_percent_text(confidence) + " interval"),
        is_of_choices_(output.kind == OutputKind::kShares) {}

  void add(const CaseResult& result) {
    const auto output = std::ranges::find(result.outputs, chart_.y.label, &OutputResult::name);
    if (output == result.outputs.end()) return;
    if (chart_.series.empty()) chart_.y_levels = claimed_levels(result, output->name);
    add_points(*output, place_on(chart_.x, *scalar_input(result, chart_.x.label)),
               !result.passed());
  }

  // Without the choices that never occur. It has no lines if only one does.
  LineChart chart() && {
    if (is_of_choices_) {
      std::erase_if(chart_.series, [](const Series& series) {
        return std::ranges::count(series.points, 0.0, &ChartPoint::y) == std::ssize(series.points);
      });
      if (chart_.series.size() == 1) chart_.series.clear();
    }
    return std::move(chart_);
  }

 private:
  // No line joins the points of an input whose values are names.
  void add_point(const std::string& name, Series::Style style, const ChartPoint& point) {
    auto series = std::ranges::find(chart_.series, name, &Series::name);
    if (series == chart_.series.end()) {
      series = chart_.series.insert(
          series, {name, chart_.x.names.empty() ? style : Series::Style::kPoints});
    }
    series->points.push_back(point);
  }

  void add_points(const OutputResult& output, double x, bool failed) {
    for (const Share& share : output.shares) {
      const std::optional<double> value =
          share.figure.empirical ? share.figure.empirical : share.figure.best();
      if (!value) continue;
      add_point(share.choice, Series::Style::kLine, {x, *value, share.figure.interval, failed});
    }
    const Figure& figure = output.figure;
    if (figure.empirical) {
      add_point(simulated_name_, Series::Style::kLine,
                {x, *figure.empirical, figure.interval, failed});
    }
    const auto add_analytic = [&](const char* name, double value) {
      add_point(name, figure.empirical ? Series::Style::kDashed : Series::Style::kLine,
                {x, value, {}, failed && !figure.empirical});
    };
    if (figure.exact) add_analytic("exact", *figure.exact);
    if (!figure.formula) return;
    if (!figure.exact) return add_analytic("formula", *figure.formula);
    // Where the two agree, the formula would only hide the exact value.
    if (std::ranges::count(output.mismatches, Mismatch::kExactAndFormula) != 0) {
      add_point("formula, where it differs", Series::Style::kPoints, {x, *figure.formula});
    }
  }

  LineChart chart_;
  std::string simulated_name_;
  bool is_of_choices_;
};

// Empty unless just one input has several values.
std::string only_swept_input(const GroupFacts& group) {
  const auto is_whole_sweep = [&](const AxisFacts& axis) { return axis.size == group.cases; };
  const auto axis = std::ranges::find_if(group.axes, is_whole_sweep);
  return group.cases == 1 || axis == group.axes.end() ? "" : axis->name;
}

class LineCharts final : public Section {
 public:
  LineCharts(const ScenarioFacts& scenario, double confidence, std::uint64_t& marks_left)
      : scenario_(scenario),
        confidence_(confidence),
        points_left_(marks_left),
        room_(marks_left, kMostCharts) {
    for (const GroupFacts& group : scenario.groups) ++sweeps_[only_swept_input(group)];
  }

  void add(const CaseResult& result) override {
    if (std::exchange(group_, result.group) != result.group) begin_group(result);
    if (input_.empty() || !is_drawn(result)) return;
    const std::size_t sweeps = sweeps_.at(input_);
    if (sweeps > 1)
      shared_.try_emplace(input_, scenario_, input_, sweeps).first->second.add(result);

    // A case that ended in an error has no outputs, so the lines start with the first that did not.
    if (!std::exchange(has_lines_, has_lines_ || result.error.empty())) {
      const std::string label = case_label(scenario_.groups[result.group].name, scenario_.name);
      for (const OutputResult& output : result.outputs) {
        if (sweeps == 1 || (output.kind == OutputKind::kShares && sweeps <= kMostSeries)) {
          own_.emplace_back(label, output, input_, confidence_);
        }
      }
    }
    for (SweepChart& chart : own_) chart.add(result);
  }

  std::vector<Block> finish() override {
    end_group();
    for (auto& [input, lines] : shared_) {
      for (LineChart& chart : std::move(lines).charts()) offer(std::move(chart));
    }
    for (LineChart& chart : finished_) offer(std::move(chart));
    const std::size_t charts = room_.size();
    std::vector<Block> blocks = room_.finish();
    if (is_thinned_ && charts > 0) blocks.emplace_back(thinned_charts_note());
    if (charts > 2 * kInView) {
      blocks.insert(blocks.begin() + kInView,
                    Heading{.text = counted(charts - kInView, "more chart"),
                            .level = Heading::Level::kFolded});
      blocks.emplace_back(Heading{.level = Heading::Level::kEndOfFold});
    }
    return blocks;
  }

 private:
  static constexpr std::size_t kMostCharts = 400;
  static constexpr std::size_t kInView = 6;

  void begin_group(const CaseResult& first) {
    end_group();
    const GroupFacts& group = scenario_.groups[first.group];
    input_ = varying_axes(scenario_, first).empty() ? "" : only_swept_input(group);
    place_ = failures_ = 0;
    has_lines_ = false;
    if (input_.empty()) return;
    if (points_left_ == 0) {
      room_.leave_out();
      input_.clear();
    }
    points_left_ -= std::min({points_left_, group.cases, kMostPoints});
  }

  void end_group() {
    for (SweepChart& lines : std::exchange(own_, {})) finished_.push_back(std::move(lines).chart());
  }

  bool is_drawn(const CaseResult& result) {
    constexpr std::uint64_t kMostFailures = 100;  // drawn though thinning would drop them
    const bool is_kept =
        survives_thinning(place_++, scenario_.groups[result.group].cases, kMostPoints) ||
        (!result.passed() && ++failures_ <= kMostFailures);
    is_thinned_ = is_thinned_ || !is_kept;
    return is_kept;
  }

  void offer(LineChart chart) {
    std::size_t marks = 0;
    for (const Series& series : chart.series) marks += series.points.size();
    if (marks > 0) room_.offer(std::move(chart), marks);
  }

  static constexpr std::uint64_t kMostPoints = 401;

  const ScenarioFacts& scenario_;
  double confidence_;
  std::uint64_t points_left_;  // that may be held until the scenario ends
  ChartRoom room_;
  std::map<std::string, std::size_t> sweeps_;  // the groups that sweep each input alone
  std::map<std::string, SharedLines> shared_;
  std::vector<LineChart> finished_;
  bool is_thinned_ = false;

  // Of the group in hand.
  std::optional<std::size_t> group_;
  std::string input_;
  std::uint64_t place_ = 0;
  std::uint64_t failures_ = 0;
  bool has_lines_ = false;
  std::vector<SweepChart> own_;
};

}  // namespace

std::unique_ptr<Section> line_charts(const ScenarioFacts& scenario, double confidence,
                                     std::uint64_t& marks_left) {
  return std::make_unique<LineCharts>(scenario, confidence, marks_left);
}

}  // namespace truehit::report
