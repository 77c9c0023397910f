// A scenario's heading and tables. It chooses which cases get rows, and counts those that do not.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/report/run/case_grid.h"
#include "engine/report/run/case_rows.h"
#include "engine/report/run/size_budget.h"

namespace truehit::report {

class ScenarioTables {
 public:
  ScenarioTables(const RunFacts& run, const ScenarioFacts& scenario, const SizeBudget& budget,
                 Spelling spelling);

  void add(const CaseResult& result);
  bool is_complete() const { return cases_seen_ == cases_; }

  // The blocks that are ready, and at the end all of the rest.
  std::vector<Block> take_blocks() { return std::exchange(blocks_, {}); }
  std::vector<Block> finish();

 private:
  // Cases that are too many for a row each: a long sweep, or a whole scenario.
  struct ThinnedCases {
    std::uint64_t cases = 0;
    std::optional<CaseGrid> grid;
    RunSummary counts;
    std::uint64_t shown = 0;
    double resolution = 0;  // the coarsest of any rate
    Message no_exact;       // the first reason for an exact value's absence
  };

  std::uint64_t within_rows(std::uint64_t cases, const CaseResult& typical) const;
  void begin(const CaseResult& first);
  void begin_group(const CaseResult& first);
  void add_thinned(const CaseResult& result);
  void end_thinned();
  void end_table();

  const ScenarioFacts& scenario_;
  const SizeBudget& budget_;
  Spelling spelling_;
  CaseRows rows_;
  std::uint64_t cases_;
  std::uint64_t most_rows_;
  std::uint64_t cases_seen_ = 0;
  std::uint64_t cases_listed_ = 0;
  std::uint64_t usual_trials_ = 0;  // what the heading says that each case has
  bool is_thinned_whole_ = false;
  std::optional<std::size_t> group_;  // that of the last case
  std::optional<ThinnedCases> thinned_;
  std::vector<Block> blocks_;
};

}  // namespace truehit::report
