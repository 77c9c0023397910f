// One scenario's part of the terminal table. It holds a screenful or so, however many cases come.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/commands/run/results.h"
#include "engine/report/document/page.h"
#include "engine/report/run/case_rows.h"
#include "engine/report/run/sweep_grid.h"

namespace truehit::report {

class ScenarioSection {
 public:
  ScenarioSection(Page& page, const ScenarioFacts& scenario, double confidence, bool every_row);

  void add(const CaseResult& result);

  // Whether all of the scenario's cases have come.
  bool is_complete() const { return cases_left_ == 0; }

  // Prints what is still held.
  void finish();

 private:
  // Cases that are too many for a row each: a long sweep, or a long list.
  struct Digest {
    std::string label;
    std::uint64_t cases = 0;
    std::optional<SweepGrid> grid;
    RunSummary counts;
    std::uint64_t rows = 0;
    double resolution = 0;  // the coarsest of any rate
    std::string no_exact;   // the first reason for an exact value's absence
  };

  void print_heading(const CaseResult& first);
  void open_digest(const CaseResult& first);
  void add_to_digest(const CaseResult& result);
  void close_digest();

  Page& page_;
  const ScenarioFacts& scenario_;
  bool every_row_;
  CaseRows rows_;
  std::uint64_t cases_ = 0;
  std::uint64_t cases_left_ = 0;
  bool is_long_list_ = false;  // of so many entries that the whole scenario is one digest
  std::uint64_t held_cases_ = 0;
  std::uint64_t usual_trials_ = 0;  // those of the first case, which the heading gives
  std::optional<Digest> digest_;
  std::optional<std::size_t> group_;  // that of the last case
};

}  // namespace truehit::report
