#include "engine/report/run/run_charts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/report/run/size_budget.h"
#include "engine/text/number_format.h"

namespace truehit::report {
namespace {

constexpr std::uint64_t kMostLinePoints = 401;
constexpr std::uint64_t kMostHeatSide = 101;
constexpr std::uint64_t kMostExtraFailures = 100;  // drawn though thinning would drop them

}  // namespace

SweepChart::SweepChart(std::string title, const OutputResult& output,
                       const std::vector<AxisFacts>& axes, double confidence)
    : title_(std::move(title)),
      value_{output.name, output.kind != OutputKind::kMean},
      simulated_name_("simulated, with " + plain_percent_text(confidence) + " interval"),
      across_{axes.back(), axes.size() == 1 ? kMostLinePoints : kMostHeatSide} {
  if (axes.size() == 2) up_ = SweepAxis{axes.front(), kMostHeatSide};
}

std::uint64_t SweepChart::most_marks() const {
  return std::min(across_.axis.size, across_.most) *
         (up_ ? std::min(up_->axis.size, up_->most) : 1);
}

bool SweepChart::is_thinned() const {
  return most_marks() < across_.axis.size * (up_ ? up_->axis.size : 1);
}

void SweepChart::add_point(const std::string& name, Series::Style style, const ChartPoint& point) {
  auto series = std::ranges::find(series_, name, &Series::name);
  if (series == series_.end()) {
    series = series_.insert(series, {name, is_numeric_ ? style : Series::Style::kPoints});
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

void SweepChart::add(const CaseResult& result) {
  const auto output = std::ranges::find(result.outputs, value_.label, &OutputResult::name);
  const bool has_output = output != result.outputs.end();
  const bool failed = !result.passed();
  if (up_) {
    const std::optional<std::size_t> column = across_.place_of(result);
    const std::optional<std::size_t> row = up_->place_of(result);
    const std::optional<double> value = has_output ? output->figure.best() : std::nullopt;
    if (column && row && value) cells_.push_back({*column, *row, *value, failed});
    return;
  }
  const bool is_shown = survives_thinning(cases_++, across_.axis.size, across_.most) ||
                        (failed && ++failures_ <= kMostExtraFailures);
  const ScalarValue* input = scalar_input(result, across_.axis.name);
  if (!is_shown || !has_output || input == nullptr) return;
  is_numeric_ = std::holds_alternative<double>(*input);
  if (is_numeric_) return add_points(*output, std::get<double>(*input), failed);
  add_points(*output, static_cast<double>(across_.labels.size()), failed);
  across_.labels.push_back(value_text(*input));
}

std::optional<Chart> SweepChart::finish() && {
  const ChartAxis x{.label = across_.axis.name, .names = across_.labels};
  if (up_ && !cells_.empty()) {
    return HeatMap{
        title_, x, {.label = up_->axis.name, .names = up_->labels}, value_, std::move(cells_)};
  }
  if (series_.empty()) return std::nullopt;
  return LineChart{title_, x, value_, std::move(series_)};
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
      .x = {"simulated minus analytic, in standard errors"},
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
