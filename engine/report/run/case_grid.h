// A sweep of two inputs as a grid for each output, thinned to what fits on a screen.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "engine/commands/run/results.h"
#include "engine/report/document/document.h"
#include "engine/report/run/sweep_axis.h"

namespace truehit::report {

class SweepGrid {
 public:
  // Nothing unless just two inputs vary in the group of `first`, both scalars, and there is a rate
  // or a mean to show.
  static std::optional<SweepGrid> for_group(const ScenarioFacts& scenario, const CaseResult& first);

  // Returns whether the case has a cell.
  bool add(const CaseResult& result);
  std::vector<Table> tables() const;

 private:
  struct OutputCells {
    std::string output;
    std::map<std::pair<std::size_t, std::size_t>, Cell> cells;  // by row and column
    std::set<std::string_view> bases;                           // "exact", "formula" or "simulated"
  };

  std::string label_;
  SweepAxis rows_;
  SweepAxis columns_;
  std::vector<OutputCells> outputs_;
};

}  // namespace truehit::report
