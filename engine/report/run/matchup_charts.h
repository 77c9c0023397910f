// Cases that are named "A vs B", as a heat map of every A against every B for each rate or mean.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "engine/commands/run/results.h"
#include "engine/report/charts/charts.h"

namespace truehit::report {

class MatchupCharts {
 public:
  // It draws nothing unless each of several cases has such a name and no sweep.
  explicit MatchupCharts(const ScenarioFacts& scenario);

  void add(const CaseResult& result);

  std::vector<HeatMap> finish() && { return std::move(maps_); }

 private:
  ChartAxis rows_{"side"};
  ChartAxis columns_{"opponent"};
  std::vector<HeatCell> places_;  // of each group
  std::vector<HeatMap> maps_;
};

}  // namespace truehit::report
