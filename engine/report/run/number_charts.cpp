// The charts of a run's numbers: the chance of at least each value, and the sample's histogram.
#include <algorithm>
#include <utility>

#include "engine/evaluate/summary.h"
#include "engine/report/charts/bins.h"
#include "engine/report/run/chart_room.h"
#include "engine/report/run/findings.h"
#include "engine/report/run/sections.h"

namespace truehit::report {
namespace {

// From the exact table, else from the sample's finest counts, without the far tails.
std::vector<ChartPoint> at_least_points(const DistributionResult& distribution) {
  constexpr double kFarTail = 0.002;
  constexpr std::size_t kFewValues = 30;
  constexpr std::size_t kMostPoints = 200;
  const std::vector<Outcome> shares = distribution.table.empty()
                                          ? shares_to_draw(distribution.histogram).shares
                                          : distribution.table;
  std::vector<ChartPoint> all;
  double below = 0;
  for (const Outcome& share : shares) {
    const bool is_far = below + share.probability < kFarTail || below > 1 - kFarTail;
    const bool is_new = all.empty() || all.back().x != share.value;
    if (is_new && (!is_far || shares.size() <= kFewValues)) {
      all.push_back({share.value, std::max(1 - below, share.probability)});
    }
    below += share.probability;
  }
  // Thinning keeps both sides of every drop that is large enough to see.
  std::vector<ChartPoint> points;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const bool is_end = i == 0 || i + 1 == all.size() || all.size() <= kMostPoints;
    if (is_end || points.back().y - all[i + 1].y > 1.0 / kMostPoints) points.push_back(all[i]);
  }
  return points;
}

class AtLeastCharts final : public Section {
 public:
  AtLeastCharts(const ScenarioFacts& scenario, std::uint64_t& marks_left)
      : scenario_(scenario), cases_(case_count(scenario)), room_(marks_left, kMostCharts) {}

  void add(const CaseResult& result) override {
    if (std::exchange(group_, result.group) != result.group) place_in_group_ = 0;
    const bool is_drawn = is_chosen(scenario_.groups[result.group]);
    ++place_;
    ++place_in_group_;
    if (!is_drawn || result.is_cut_off()) return;
    ++drawn_;
    const std::string label = case_label(result.id, scenario_.name);
    for (const OutputResult& output : result.outputs) {
      if (output.distribution) add_number(label, output, *output.distribution);
    }
  }

  std::vector<Block> finish() override {
    for (auto& [chart, rows] : numbers_) {
      const auto varies = [](const Series& series) { return series.points.size() > 1; };
      if (std::ranges::none_of(chart.series, varies)) continue;
      room_.offer(std::move(chart));
      quantiles_.rows.insert(quantiles_.rows.end(), rows.begin(), rows.end());
    }
    std::vector<Block> blocks = room_.finish();
    if (blocks.empty()) return {};
    blocks.emplace_back(std::move(quantiles_));
    if (drawn_ < cases_) {
      blocks.emplace_back(Paragraph{"These distributions are of " + std::to_string(drawn_) +
                                        " of " + counted(cases_, "case") + '.',
                                    Tone::kFaint});
    }
    return blocks;
  }

 private:
  static constexpr std::size_t kMostCharts = 24;

  static Table quantile_table() {
    Table table{.columns = {{"output"}, {"case"}, {"mean", Align::kRight}, {"sd", Align::kRight}},
                .is_snug = true};
    for (const double level : kQuantileLevels) {
      table.columns.push_back({level == 0.5 ? "median" : plain_percent_text(level), Align::kRight});
    }
    table.columns.push_back({"from"});
    return table;
  }

  // Of a few sweeps, the middle case of each is drawn, so that they are compared on equal terms.
  bool is_chosen(const GroupFacts& group) const {
    const std::size_t groups = scenario_.groups.size();
    if (cases_ > kMostSeries && groups > 1 && groups <= kMostSeries) {
      return place_in_group_ == group.cases / 2;
    }
    return survives_thinning(place_, cases_, kMostSeries);
  }

  void add_number(const std::string& label, const OutputResult& output,
                  const DistributionResult& distribution) {
    const bool is_exact = !distribution.table.empty();
    const std::optional<DistributionSummary>& summary =
        is_exact ? distribution.exact : distribution.sampled;
    if (!summary) return;
    auto number =
        std::ranges::find(numbers_, output.name, [](const auto& one) { return one.first.x.label; });
    if (number == numbers_.end()) {
      const LineChart chart{
          output.name + ": at least", {output.name}, {"chance of this or more", true}};
      number = numbers_.insert(number, {chart, {}});
    }
    number->first.series.push_back({.name = label,
                                    .style = Series::Style::kSteps,
                                    .points = at_least_points(distribution),
                                    .colour = drawn_ - 1});
    const auto cell = [](double value) { return Cell{rounded_text(value, 4), value}; };
    TableRow row{
        {output.name}, {label}, cell(output.figure.best().value_or(0)), cell(summary->deviation)};
    for (const double level : kQuantileLevels) {
      const auto known = std::ranges::find(summary->quantiles, level, &Quantile::level);
      row.push_back(known == summary->quantiles.end() ? Cell{} : cell(known->value));
    }
    row.push_back({is_exact ? "exact table" : "sample", {}, Tone::kFaint});
    number->second.push_back(std::move(row));
  }

  const ScenarioFacts& scenario_;
  std::uint64_t cases_;
  ChartRoom room_;
  std::size_t group_ = 0;
  std::uint64_t place_ = 0;
  std::uint64_t place_in_group_ = 0;
  std::size_t drawn_ = 0;
  std::vector<std::pair<LineChart, std::vector<TableRow>>> numbers_;  // with their quantiles
  Table quantiles_ = quantile_table();
};

// Histograms are drawn for evenly spaced cases, and for outputs that differ.
class Histograms final : public Section {
 public:
  Histograms(const ScenarioFacts& scenario, std::uint64_t& marks_left)
      : scenario_(scenario), cases_(case_count(scenario)), room_(marks_left, 2 * kUsual) {}

  void add(const CaseResult& result) override {
    const bool is_kept = survives_thinning(place_++, cases_, kUsual);
    for (const OutputResult& output : result.outputs) {
      if (!output.distribution) continue;
      if (output.verdict == Verdict::kDiffers ? room_.is_full()
                                              : !is_kept || room_.size() >= kUsual) {
        room_.leave_out();
        continue;
      }
      EvenShares sample = shares_to_draw(output.distribution->histogram);
      HistogramChart chart{.title = labelled(case_label(result.id, scenario_.name), output.name),
                           .x = {output.name},
                           .name = "simulated",
                           .bars = std::move(sample.shares),
                           .reference_name = "exact",
                           .reference = output.distribution->table,
                           .bin_width = sample.width};
      if (chart.bars.size() > 1 || chart.reference.size() > 1) room_.offer(std::move(chart));
    }
  }

  std::vector<Block> finish() override { return room_.finish(); }

 private:
  static constexpr std::size_t kUsual = 4;

  const ScenarioFacts& scenario_;
  std::uint64_t cases_;
  ChartRoom room_;
  std::uint64_t place_ = 0;
};

}  // namespace

std::unique_ptr<Section> at_least_charts(const ScenarioFacts& scenario, std::uint64_t& marks_left) {
  return std::make_unique<AtLeastCharts>(scenario, marks_left);
}

std::unique_ptr<Section> histograms(const ScenarioFacts& scenario, std::uint64_t& marks_left) {
  return std::make_unique<Histograms>(scenario, marks_left);
}

}  // namespace truehit::report
