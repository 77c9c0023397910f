// Matchups. A case named "A vs B" sets the side A against the opponent B. A scenario of two or more
// cases, all matchups and none swept, gets a heat map of sides by opponents for each rate and mean.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "engine/commands/run/results.h"
#include "engine/report/charts/charts.h"

namespace truehit::report {

// The first of these in a case's name ends the side's name. Scenario files rely on it.
inline constexpr std::string_view kMatchupSeparator = " vs ";

class MatchupCharts {
 public:
  explicit MatchupCharts(const ScenarioFacts& scenario);

  void add(const CaseResult& result);

  std::vector<HeatMap> finish() && { return std::move(maps_); }

 private:
  ChartAxis rows_{"side"};
  ChartAxis columns_{"opponent"};
  std::vector<HeatCell> places_;  // of each case; empty unless all are matchups
  std::vector<HeatMap> maps_;
};

}  // namespace truehit::report
