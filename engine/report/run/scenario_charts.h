// Chooses a scenario's charts, within what the document has room for.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/report/document/document.h"
#include "engine/report/run/case_grid.h"
#include "engine/report/run/run_charts.h"

namespace truehit::report {

class ScenarioCharts {
 public:
  // The scenarios of a document draw on `marks_left` in turn.
  ScenarioCharts(const ScenarioFacts& scenario, double confidence, std::uint64_t& marks_left);

  void add(const CaseResult& result);

  // The charts, then `extra`, then what was left out.
  std::vector<Block> finish(std::optional<Chart> extra);

 private:
  void add_histograms(const CaseResult& result);
  void begin_group(const CaseResult& first);
  void end_group();
  void offer(std::vector<Block>& charts, Chart chart, std::uint64_t marks);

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

}  // namespace truehit::report
