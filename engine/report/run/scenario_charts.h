// One scenario's part of a run's document: its charts, a table of its figures, and its claims.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/commands/run/results.h"
#include "engine/report/document/document.h"
#include "engine/report/run/matchup_charts.h"
#include "engine/report/run/run_charts.h"

namespace truehit::report {

// What a whole document has room for, which its scenarios use up in turn.
struct Room {
  std::uint64_t failed_rows = 0;  // of cases that thinning would drop
  std::uint64_t marks = 0;        // points, cells and bars of charts
};

class ScenarioBlocks {
 public:
  // Cases are thinned evenly to about `most_rows`.
  ScenarioBlocks(const ScenarioFacts& scenario, double confidence, std::uint64_t most_rows,
                 Room& room);

  void add(const CaseResult& result);

  const ScenarioFacts& scenario() const { return scenario_; }
  const RunSummary& counts() const { return counts_; }

  // `extra` is drawn after its own charts.
  void finish(std::vector<Block>& blocks, std::optional<Chart> extra);

 private:
  void add_rows(const CaseResult& result, const std::string& label);
  void add_remarks(const CaseResult& result, const std::string& label);
  void add_histograms(const CaseResult& result, const std::string& label);
  void open_sweep(const CaseResult& first);
  void close_sweep();
  bool take_marks(std::uint64_t marks);

  const ScenarioFacts& scenario_;
  double confidence_;
  std::uint64_t most_rows_;
  Room& room_;
  RunSummary counts_;
  std::uint64_t cases_;
  std::uint64_t cases_shown_ = 0;
  Table figures_;
  Table claims_;
  std::set<std::string> remarks_;
  bool has_more_remarks_ = false;

  std::optional<std::size_t> group_;
  std::vector<SweepChart> sweeps_;  // of that group
  MatchupCharts matchups_{scenario_};
  std::vector<Chart> charts_;
  std::vector<Chart> histograms_;
  std::uint64_t charts_left_out_ = 0;
  bool has_thinned_chart_ = false;
};

std::uint64_t case_count(const ScenarioFacts& scenario);

}  // namespace truehit::report
