// The heat maps of a run: of its sweeps of two inputs or more, and of its matchups.
#include <algorithm>
#include <map>
#include <utility>

#include "engine/report/charts/chart_frame.h"
#include "engine/report/run/case_grid.h"
#include "engine/report/run/chart_room.h"
#include "engine/report/run/findings.h"
#include "engine/report/run/sections.h"

namespace truehit::report {
namespace {

constexpr std::size_t kMostHeatMaps = 24;

// The two inputs with the most values span a map. Each combination of the others has a map of its
// own, and those of one output share their colours.
class SweepMaps final : public Section {
 public:
  SweepMaps(const ScenarioFacts& scenario, std::uint64_t& marks_left)
      : scenario_(scenario), room_(marks_left, kMostHeatMaps) {}

  void add(const CaseResult& result) override {
    if (std::exchange(group_, result.group) != result.group) begin_group(result);
    if (spanning_.size() != 2) return;
    std::string label = case_label(scenario_.groups[result.group].name, scenario_.name);
    for (const AxisFacts& axis : others_) {
      label.append(label.empty() ? "" : ", ").append(axis.name) += '=';
      label += value_text(*scalar_input(result, axis.name));
    }
    const auto [place, is_new] = places_.try_emplace(label);
    if (is_new && survives_thinning(places_.size() - 1, combinations_, kMostMultiples)) {
      place->second = grids_.size();
      grids_.push_back(
          CaseGrid::of_axes(scenario_, result, label, spanning_, kMostSide, kMostSide));
    }
    is_thinned_ |= !place->second || !grids_[*place->second].add(result);
  }

  std::vector<Block> finish() override {
    end_group();
    std::vector<Block> blocks = room_.finish();
    if (is_thinned_ && !blocks.empty()) blocks.emplace_back(thinned_charts_note());
    return blocks;
  }

 private:
  static constexpr std::uint64_t kMostSide = 101;
  static constexpr std::uint64_t kMostMultiples = 12;

  void begin_group(const CaseResult& first) {
    end_group();
    spanning_ = varying_axes(scenario_, first);
    others_.clear();
    combinations_ = 1;
    while (spanning_.size() > 2) {
      const auto smallest = std::ranges::min_element(spanning_, {}, &AxisFacts::size);
      others_.push_back(*smallest);
      combinations_ *= smallest->size;
      spanning_.erase(smallest);
    }
  }

  void end_group() {
    std::vector<std::vector<HeatMap>> by_output;
    for (const CaseGrid& grid : std::exchange(grids_, {})) {
      for (HeatMap& map : grid.heat_maps()) {
        const auto same = std::ranges::find(by_output, map.colour.label, [](const auto& maps) {
          return maps.front().colour.label;
        });
        (same == by_output.end() ? by_output.emplace_back() : *same).push_back(std::move(map));
      }
    }
    places_.clear();
    for (std::vector<HeatMap>& maps : by_output) {
      Interval range = kNoValues;
      for (const HeatMap& map : maps) widen_to_cells(range, map);
      for (HeatMap& map : maps) {
        map.colour_range = range;
        const std::size_t marks = map.cells.size();
        room_.offer(std::move(map), marks);
      }
    }
  }

  const ScenarioFacts& scenario_;
  ChartRoom room_;
  std::optional<std::size_t> group_;
  std::vector<AxisFacts> spanning_;
  std::vector<AxisFacts> others_;
  std::uint64_t combinations_ = 1;                            // of `others_`
  std::map<std::string, std::optional<std::size_t>> places_;  // in `grids_`, by label
  std::vector<CaseGrid> grids_;
  bool is_thinned_ = false;
};

// Swept matchups are shown at the middle of the first one's sweep.
class MatchupMaps final : public Section {
 public:
  MatchupMaps(const ScenarioFacts& scenario, std::uint64_t& marks_left)
      : scenario_(scenario), room_(marks_left, kMostHeatMaps) {}

  void add(const CaseResult& result) override {
    const GroupFacts& group = scenario_.groups[result.group];
    const std::string swept = case_label(result.id, group.name);
    if (!grid_ && place_++ == group.cases / 2) {
      swept_ = swept;
      grid_ = CaseGrid::of_matchups(scenario_, result);
    }
    if (grid_ && swept == swept_) grid_->add(result);
  }

  // Of a large grid, only the first output is drawn.
  std::vector<Block> finish() override {
    constexpr std::size_t kLargeGrid = 400;
    if (!grid_) return {};
    for (HeatMap& map : grid_->heat_maps()) {
      map.title = labelled(swept_, map.title);
      map.has_long_names = true;
      const std::size_t marks = map.cells.size();
      marks > kLargeGrid&& room_.size() > 0 ? room_.leave_out()
                                            : room_.offer(std::move(map), marks);
    }
    return room_.finish();
  }

 private:
  const ScenarioFacts& scenario_;
  ChartRoom room_;
  std::uint64_t place_ = 0;
  std::string swept_;  // the values in the ids of the cases that are shown
  std::optional<CaseGrid> grid_;
};

}  // namespace

std::unique_ptr<Section> sweep_maps(const ScenarioFacts& scenario, std::uint64_t& marks_left) {
  return std::make_unique<SweepMaps>(scenario, marks_left);
}

std::unique_ptr<Section> matchup_maps(const ScenarioFacts& scenario, std::uint64_t& marks_left) {
  return std::make_unique<MatchupMaps>(scenario, marks_left);
}

}  // namespace truehit::report
