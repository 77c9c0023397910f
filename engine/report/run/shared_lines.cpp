#include "engine/report/run/shared_lines.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "engine/report/run/case_grid.h"
#include "engine/report/run/findings.h"
#include "engine/text/number_format.h"

namespace truehit::report {
namespace {

// More lines than can be told apart become their median, in a band from the lowest to the highest.
void sum_up_lines(LineChart& chart) {
  std::map<double, std::vector<double>> values;
  for (const Series& series : chart.series) {
    for (const ChartPoint& point : series.points) values[point.x].push_back(point.y);
  }
  // The sides that lack a figure somewhere are often the extreme ones, so such places are left out.
  const std::size_t sides = chart.series.size();
  const auto is_partial = [&](const auto& place) { return place.second.size() < sides; };
  Series median{"median and range of " + counted(sides, "side")};
  if (std::ranges::all_of(values, is_partial)) {
    median.name += ", of those that have a figure";
  } else if (std::erase_if(values, is_partial) > 0) {
    median.name += ", where all have a figure";
  }
  for (auto& [x, ys] : values) {
    std::ranges::sort(ys);
    median.points.push_back({x, std::midpoint(ys[(ys.size() - 1) / 2], ys[ys.size() / 2]),
                             Interval{ys.front(), ys.back()}});
  }
  chart.series = {std::move(median)};
}

double highest_point(const LineChart& chart) {
  double highest = -HUGE_VAL;
  for (const Series& series : chart.series) {
    for (const ChartPoint& point : series.points) highest = std::max(highest, point.y);
  }
  return highest;
}

}  // namespace

double place_on(ChartAxis& axis, const ScalarValue& value) {
  if (const double* number = std::get_if<double>(&value)) return *number;
  const auto place = std::ranges::find(axis.names, value_text(value)) - axis.names.begin();
  if (place == std::ssize(axis.names)) axis.names.push_back(value_text(value));
  return static_cast<double>(place);
}

std::vector<Level> claimed_levels(const CaseResult& result, const std::string& output) {
  std::vector<Level> levels;
  for (const ClaimResult& claim : result.claims) {
    if (claimed_figure(claim) != output) continue;
    if (claim.min && claim.min_text.empty()) levels.push_back({"min", *claim.min});
    if (claim.max && claim.max_text.empty()) levels.push_back({"max", *claim.max});
  }
  return levels;
}

SharedLines::SharedLines(const ScenarioFacts& scenario, std::string input, std::size_t sweeps)
    : scenario_(&scenario),
      input_(std::move(input)),
      is_by_opponent_(sweeps > kMostSeries && is_of_matchups(scenario)),
      is_divided_(sweeps > kMostSeries),
      is_first_output_only_(is_by_opponent_ || sweeps > 4 * kMostSeries) {}

void SharedLines::begin_group(const CaseResult& first) {
  line_ = case_label(scenario_->groups[first.group].name, scenario_->name);
  if (is_by_opponent_) {
    std::tie(line_, part_) = sides_of_matchup(line_);
    part_ = "vs " + part_;
  } else if (is_divided_) {
    part_ = fmt::format("part {}", groups_seen_ / kMostSeries + 1);
  }
  ++groups_seen_;
  ++groups_of_parts_[part_];
  colours_.try_emplace(line_, colours_.size());
}

LineChart& SharedLines::chart_of(const OutputResult& output, const CaseResult& result) {
  const std::vector<Level> levels = claimed_levels(result, output.name);
  const auto [place, is_new] = places_.try_emplace({part_, output.name}, charts_.size());
  if (is_new) {
    const bool is_chance = output.kind == OutputKind::kRate;
    charts_.push_back({.title = labelled(part_, fmt::format("{} by {}", output.name, input_)),
                       .x = {input_},
                       .y = {.label = output.name, .percent = is_chance, .may_be_log = !is_chance},
                       .y_levels = levels});
  }
  // A target is drawn only if every case has it.
  LineChart& chart = charts_[place->second];
  std::erase_if(chart.y_levels,
                [&](const Level& level) { return std::ranges::count(levels, level) == 0; });
  return chart;
}

void SharedLines::add(const CaseResult& result) {
  if (std::exchange(group_, result.group) != result.group) begin_group(result);
  for (const OutputResult& output : result.outputs) {
    if (output.kind == OutputKind::kShares) continue;
    LineChart& chart = chart_of(output, result);
    const Figure& figure = output.figure;
    if (const std::optional<double> value = figure.best(); value && !result.is_cut_off()) {
      const double x = place_on(chart.x, *scalar_input(result, input_));
      if (chart.series.empty() || chart.series.back().name != line_) {
        chart.series.push_back(
            {.name = line_,
             .style = chart.x.names.empty() ? Series::Style::kLine : Series::Style::kPoints,
             .colour = colours_.at(line_)});
      }
      const bool is_sampled = figure.basis() == Basis::kSimulation;
      chart.series.back().points.push_back(
          {x, *value, is_sampled ? figure.interval : std::nullopt, !result.passed()});
    }
    if (is_first_output_only_) return;
  }
}

std::vector<LineChart> SharedLines::charts() && {
  for (const auto& [subject, place] : places_) {
    LineChart& chart = charts_[place];
    const std::uint64_t groups = groups_of_parts_.at(subject.first);
    if (chart.series.size() == groups) continue;
    chart.title += fmt::format(" ({} of {} have no figure)", groups - chart.series.size(), groups);
  }
  std::erase_if(charts_, [](const LineChart& chart) { return chart.series.empty(); });
  for (LineChart& chart : charts_) {
    if (chart.series.size() > kMostSeries) sum_up_lines(chart);
    if (!is_by_opponent_ || colours_.size() <= kMostSeries) continue;
    for (Series& series : chart.series) series.colour.reset();
  }
  if (is_by_opponent_) std::ranges::stable_sort(charts_, std::greater{}, highest_point);
  return std::move(charts_);
}

}  // namespace truehit::report
