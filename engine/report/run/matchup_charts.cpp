#include "engine/report/run/matchup_charts.h"

#include <algorithm>
#include <map>

#include "engine/report/run/case_rows.h"

namespace truehit::report {
namespace {

constexpr std::size_t kMostMatchups = 20'000;

using Places = std::map<std::string, std::size_t>;

std::size_t place_on(ChartAxis& axis, Places& places, std::string name) {
  const auto [place, is_new] = places.try_emplace(name, axis.names.size());
  if (is_new) axis.names.push_back(std::move(name));
  return place->second;
}

}  // namespace

MatchupCharts::MatchupCharts(const ScenarioFacts& scenario) {
  if (scenario.groups.size() < 2 || scenario.groups.size() > kMostMatchups) return;
  Places rows;
  Places columns;
  for (const GroupFacts& group : scenario.groups) {
    const std::string name(case_label(group.name, scenario.name));
    const std::size_t versus = name.find(kMatchupSeparator);
    if (group.cases != 1 || versus == std::string::npos) {
      places_.clear();
      return;
    }
    places_.push_back(
        {.column = place_on(columns_, columns, name.substr(versus + kMatchupSeparator.size())),
         .row = place_on(rows_, rows, name.substr(0, versus))});
  }
}

void MatchupCharts::add(const CaseResult& result) {
  if (places_.empty()) return;
  for (const OutputResult& output : result.outputs) {
    const std::optional<double> value = output.figure.best();
    if (!value || output.kind == OutputKind::kShares) continue;
    const std::string title = output.name + " by matchup";
    auto map = std::ranges::find(maps_, title, &HeatMap::title);
    if (map == maps_.end()) {
      const ChartAxis colour{output.name, output.kind == OutputKind::kRate};
      map = maps_.insert(map, HeatMap{title, columns_, rows_, colour});
    }
    const HeatCell& place = places_[result.group];
    map->cells.push_back({place.column, place.row, *value, !result.passed()});
  }
}

}  // namespace truehit::report
