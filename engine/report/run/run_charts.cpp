// The charts of a run.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "engine/report/charts/bins.h"
#include "engine/report/run/case_grid.h"
#include "engine/report/run/findings.h"
#include "engine/report/run/sections.h"
#include "engine/text/number_format.h"

namespace truehit::report {
namespace {

constexpr std::size_t kMostSweepCharts = 12;
constexpr std::size_t kMostHistograms = 4;
constexpr std::uint64_t kMostHeatSide = 101;
constexpr std::uint64_t kFewestMarks = 200;  // what any chart counts as, for its axes and labels

// One output as lines, over a sweep of one input.
class SweepChart {
 public:
  SweepChart(std::string title, const OutputResult& output, const AxisFacts& axis,
             double confidence)
      : chart_{std::move(title), {axis.name}, {output.name, output.kind != OutputKind::kMean}},
        simulated_name_("simulated, with " + plain_percent_text(confidence) + " interval"),
        size_(axis.size) {}

  // Returns false if thinning leaves the case without a point.
  bool add(const CaseResult& result) {
    constexpr std::uint64_t kMostPoints = 401;
    constexpr std::uint64_t kMostFailures = 100;  // drawn though thinning would drop them
    const bool failed = !result.passed();
    if (!survives_thinning(cases_++, size_, kMostPoints) &&
        !(failed && ++failures_ <= kMostFailures)) {
      return false;
    }
    const auto output = std::ranges::find(result.outputs, chart_.y.label, &OutputResult::name);
    const ScalarValue* input = scalar_input(result, chart_.x.label);
    if (output == result.outputs.end() || input == nullptr) return true;
    const double* number = std::get_if<double>(input);
    if (number == nullptr) chart_.x.names.push_back(value_text(*input));
    add_points(*output,
               number != nullptr ? *number : static_cast<double>(chart_.x.names.size() - 1),
               failed);
    return true;
  }

  const LineChart& chart() const { return chart_; }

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
  std::uint64_t size_;
  std::uint64_t cases_ = 0;
  std::uint64_t failures_ = 0;
};

// The sampled histogram of a mean over its exact one. Nothing if it has only one value.
std::optional<Chart> distribution_chart(std::string title, const OutputResult& output) {
  if (!output.distribution) return std::nullopt;
  EvenShares sample = shares_to_draw(output.distribution->histogram);
  HistogramChart chart{.title = std::move(title),
                       .x = {output.name},
                       .name = "simulated",
                       .bars = std::move(sample.shares),
                       .reference_name = "exact",
                       .reference = output.distribution->table,
                       .bin_width = sample.width};
  if (chart.bars.size() < 2 && chart.reference.size() < 2) return std::nullopt;
  return chart;
}

class ScenarioCharts final : public Section {
 public:
  ScenarioCharts(const ScenarioFacts& scenario, double confidence, std::uint64_t& marks_left)
      : scenario_(scenario),
        confidence_(confidence),
        marks_left_(marks_left),
        cases_(case_count(scenario)),
        is_of_matchups_(is_of_matchups(scenario)) {}

  void add(const CaseResult& result) override {
    if (group_ != result.group && !(is_of_matchups_ && grid_)) {
      end_group();
      begin_group(result);
    }
    if (lines_.empty() && result.error.empty()) begin_lines(result);
    for (SweepChart& lines : lines_) is_thinned_ |= !lines.add(result);
    if (grid_) is_thinned_ |= !grid_->add(result);
    add_histograms(result);
  }

  std::vector<Block> finish() override {
    end_group();
    charts_.insert(charts_.end(), histograms_.begin(), histograms_.end());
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

 private:
  // Adds a chart if there is room for it.
  void offer(std::vector<Block>& charts, Chart chart, std::uint64_t marks) {
    marks = std::max(marks, kFewestMarks);
    if (marks > marks_left_ || charts.size() == kMostSweepCharts) {
      ++left_out_;
      return;
    }
    marks_left_ -= marks;
    charts.emplace_back(std::move(chart));
  }

  // Histograms are drawn for evenly spaced cases, and for outputs that differ.
  void add_histograms(const CaseResult& result) {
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

  void begin_group(const CaseResult& first) {
    group_ = first.group;
    grid_ = is_of_matchups_
                ? CaseGrid::of_matchups(scenario_, first)
                : CaseGrid::of_sweep(scenario_, first, kMostHeatSide, kMostHeatSide, true);
  }

  // A case that ended in an error has no outputs, so the lines start with the first that did not.
  void begin_lines(const CaseResult& first) {
    const std::vector<AxisFacts> axes = varying_axes(scenario_, first);
    if (axes.size() != 1) return;
    const std::string label = case_label(scenario_.groups[first.group].name, scenario_.name);
    for (const OutputResult& output : first.outputs) {
      lines_.emplace_back(labelled(label, fmt::format("{} by {}", output.name, axes[0].name)),
                          output, axes[0], confidence_);
    }
  }

  void end_group() {
    for (const SweepChart& lines : std::exchange(lines_, {})) {
      const LineChart& chart = lines.chart();
      if (!chart.series.empty()) offer(charts_, chart, chart.series.front().points.size());
    }
    if (!grid_) return;
    for (const HeatMap& map : grid_->heat_maps()) offer(charts_, map, map.cells.size());
    grid_.reset();
  }

  const ScenarioFacts& scenario_;
  double confidence_;
  std::uint64_t& marks_left_;
  std::uint64_t cases_;
  std::uint64_t cases_seen_ = 0;
  bool is_of_matchups_;  // in which case one grid holds all of the groups
  std::optional<std::size_t> group_;
  std::vector<SweepChart> lines_;  // of that group
  std::optional<CaseGrid> grid_;
  std::vector<Block> charts_;
  std::vector<Block> histograms_;
  std::uint64_t left_out_ = 0;
  bool is_thinned_ = false;
};

// A z-score is near normal only if many trials fall on each side. That of an output which is
// certain, or nearly so, is almost always about 0, and many such would make a spike.
bool varies_enough(double commonest_share, std::uint64_t trials) {
  constexpr double kFewestOthers = 30;
  return (1 - commonest_share) * static_cast<double>(trials) >= kFewestOthers;
}

bool has_normal_score(const OutputResult& output, const Figure& figure) {
  if (output.kind != OutputKind::kMean) {
    const double chance = figure.best().value_or(0);
    return varies_enough(std::max(chance, 1 - chance), output.n);
  }
  if (!output.distribution) return false;
  const std::vector<Outcome>& table = output.distribution->table;
  double commonest = 0;
  for (const Outcome& outcome : table.empty() ? output.distribution->histogram.shares() : table)
    commonest = std::max(commonest, outcome.probability);
  return varies_enough(commonest, output.n);
}

class ZScoreChart final : public Section {
 public:
  void add(const CaseResult& result) override {
    const auto add_score = [&](const OutputResult& output, const Figure& figure) {
      if (!figure.comparison) return;
      if (!figure.comparison->z || !has_normal_score(output, figure)) {
        ++left_out_;
        return;
      }
      const double z = *figure.comparison->z;
      const double place = (std::clamp(z, -kReach, kReach - kBinWidth) + kReach) / kBinWidth;
      ++counts_[static_cast<std::size_t>(place)];
      ++scores_;
      if (std::abs(z) > std::abs(farthest_)) farthest_ = z;
    };
    for (const OutputResult& output : result.outputs) {
      // The output's own score is that of its worst share, which is not normal.
      if (output.shares.empty()) add_score(output, output.figure);
      for (const Share& share : output.shares) add_score(output, share.figure);
    }
  }

  std::vector<Block> finish() override {
    constexpr std::uint64_t kFewestScores = 20;
    if (scores_ < kFewestScores) return {};
    HistogramChart chart{
        .title = fmt::format("Histogram of {} (the farthest is {})", counted(scores_, "z-score"),
                             rounded_text(farthest_, 3)),
        .x = {"error, in standard errors"},
        .name = "this run",
        .reference_name = "standard normal",
        .bin_width = kBinWidth};
    const auto below = [](double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; };
    for (std::size_t bin = 0; bin < counts_.size(); ++bin) {
      const double low = kBinWidth * static_cast<double>(bin) - kReach;
      chart.bars.push_back({low, static_cast<double>(counts_[bin]) / static_cast<double>(scores_)});
      chart.reference.push_back({low + kBinWidth / 2, below(low + kBinWidth) - below(low)});
    }
    if (left_out_ == 0) return {Chart(std::move(chart))};
    return {Chart(std::move(chart)),
            Paragraph{"Left out: " + counted(left_out_, "figure") +
                          " whose trials vary too seldom for a normal z-score.",
                      Tone::kFaint}};
  }

 private:
  static constexpr double kReach = 6;  // a larger score counts as this one
  static constexpr double kBinWidth = 0.5;

  std::array<std::uint64_t, static_cast<std::size_t>(2 * kReach / kBinWidth)> counts_{};
  std::uint64_t scores_ = 0;
  std::uint64_t left_out_ = 0;
  double farthest_ = 0;
};

}  // namespace

std::unique_ptr<Section> scenario_charts(const ScenarioFacts& scenario, double confidence,
                                         std::uint64_t& marks_left) {
  return std::make_unique<ScenarioCharts>(scenario, confidence, marks_left);
}

std::unique_ptr<Section> z_score_chart() {
  return std::make_unique<ZScoreChart>();
}

}  // namespace truehit::report
