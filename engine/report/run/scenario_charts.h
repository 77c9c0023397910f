// Chooses a scenario's charts, within what the document has room for.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/report/document/document.h"
#include "engine/report/run/matchup_charts.h"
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
  void begin_sweep(const CaseResult& first);
  void end_sweep();
  bool take_marks(std::uint64_t marks);

  const ScenarioFacts& scenario_;
  double confidence_;
  std::uint64_t& marks_left_;
  std::uint64_t cases_;
  std::uint64_t cases_seen_ = 0;
  std::optional<std::size_t> group_;
  std::vector<SweepChart> sweeps_;  // of that group
  MatchupCharts matchups_{scenario_};
  std::vector<Block> charts_;
  std::vector<Chart> histograms_;
  std::uint64_t left_out_ = 0;
  bool is_thinned_ = false;
};

}  // namespace truehit::report
