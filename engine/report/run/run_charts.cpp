#include "engine/report/run/run_charts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/report/run/case_grid.h"
#include "engine/report/run/size_budget.h"
#include "engine/text/number_format.h"

namespace truehit::report {

SweepChart::SweepChart(std::string title, const OutputResult& output, const AxisFacts& axis,
                       double confidence)
    : chart_{std::move(title), {axis.name}, {output.name, output.kind != OutputKind::kMean}},
      simulated_name_("simulated, with " + plain_percent_text(confidence) + " interval"),
      size_(axis.size) {}

// No line joins the points of an input whose values are names.
void SweepChart::add_point(const std::string& name, Series::Style style, const ChartPoint& point) {
  auto series = std::ranges::find(chart_.series, name, &Series::name);
  if (series == chart_.series.end()) {
    series = chart_.series.insert(series,
                                  {name, chart_.x.names.empty() ? style : Series::Style::kPoints});
  }
  series->points.push_back(point);
}

void SweepChart::add_points(const OutputResult& output, double x, bool failed) {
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

bool SweepChart::add(const CaseResult& result) {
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
  add_points(*output, number != nullptr ? *number : static_cast<double>(chart_.x.names.size() - 1),
             failed);
  return true;
}

std::optional<Chart> distribution_chart(std::string title, const OutputResult& output) {
  if (!output.distribution) return std::nullopt;
  const Histogram& sample = output.distribution->histogram;
  HistogramChart chart{.title = std::move(title),
                       .x = {output.name},
                       .name = "simulated",
                       .bars = sample.shares(),
                       .reference_name = "exact",
                       .reference = output.distribution->table,
                       .bin_width = sample.width()};
  if (chart.bars.size() < 2 && chart.reference.size() < 2) return std::nullopt;
  return chart;
}

void ZScoreChart::add(const CaseResult& result) {
  const auto add_score = [&](const Figure& figure) {
    if (!figure.comparison || !figure.comparison->z) return;
    const double z = *figure.comparison->z;
    const double place = (std::clamp(z, -kReach, kReach - kBinWidth) + kReach) / kBinWidth;
    ++counts_[static_cast<std::size_t>(place)];
    ++scores_;
    if (std::abs(z) > std::abs(farthest_)) farthest_ = z;
  };
  for (const OutputResult& output : result.outputs) {
    // The output's own score is that of its worst share, which is not normal.
    if (output.shares.empty()) add_score(output.figure);
    for (const Share& share : output.shares) add_score(share.figure);
  }
}

std::optional<Chart> ZScoreChart::chart() const {
  constexpr std::uint64_t kFewestScores = 20;
  if (scores_ < kFewestScores) return std::nullopt;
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
  return chart;
}

}  // namespace truehit::report
