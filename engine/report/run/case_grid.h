// Cases laid out by two things that vary among them, with a table or a heat map for each rate and
// mean. The two are the inputs of a sweep, or the sides of matchups.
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

namespace truehit::report {

// A case named "A vs B" is a matchup: it sets the side A against the opponent B. The name is split
// at the first separator. Scenario files rely on this, those that importers wrote among them.
inline constexpr std::string_view kMatchupSeparator = " vs ";

// Whether a scenario has from 2 to 20,000 groups of cases, all matchups.
bool is_of_matchups(const ScenarioFacts& scenario);
std::pair<std::string, std::string> sides_of_matchup(const std::string& name);

// Null if the case does not set the input, or if the input is a list.
const ScalarValue* scalar_input(const CaseResult& result, const std::string& name);

// The axes with several values in the group of `first`; none if one of them is a list.
std::vector<AxisFacts> varying_axes(const ScenarioFacts& scenario, const CaseResult& first);

class CaseGrid {
 public:
  // Nothing unless just two inputs vary in the group of `first`, and it has a rate or a mean.
  static std::optional<CaseGrid> of_sweep(const ScenarioFacts& scenario, const CaseResult& first,
                                          std::uint64_t most_rows, std::uint64_t most_columns);
  // For any two inputs. If `first` ended in an error, a later case gives the outputs.
  static CaseGrid of_axes(const ScenarioFacts& scenario, const CaseResult& first, std::string label,
                          std::vector<AxisFacts> axes, std::uint64_t most_rows,
                          std::uint64_t most_columns);
  static CaseGrid of_matchups(const ScenarioFacts& scenario, const CaseResult& first);

  // Returns false if thinning leaves the case without a cell.
  bool add(const CaseResult& result);

  std::vector<Table> tables() const;
  std::vector<HeatMap> heat_maps() const;

 private:
  struct Axis {
    AxisFacts facts;
    std::uint64_t most = 0;
    std::map<std::string, std::optional<std::size_t>> places;  // of each value seen, in `labels`
    std::vector<std::string> labels;

    std::optional<std::size_t> place_of(const std::string& value);
  };

  struct OutputCells {
    ChartAxis output;
    std::map<std::pair<std::size_t, std::size_t>, Cell> cells;  // by row and column
    std::set<std::string_view> bases;                           // "exact", "formula" or "simulated"
  };

  // A choice has a table only if every cell has just one, and they are not all the same.
  struct ChoiceCells {
    std::vector<std::string> choices;  // in the order met. A cell holds an index, from 1.
    std::map<std::pair<std::size_t, std::size_t>, Cell> cells;
    bool is_mixed = false;
  };

  CaseGrid(const ScenarioFacts& scenario, const CaseResult& first, Axis rows, Axis columns);
  void take_outputs(const CaseResult& result);
  void add_choices(const CaseResult& result, std::pair<std::size_t, std::size_t> place);
  std::pair<std::string, std::string> coordinates(const CaseResult& result) const;

  const ScenarioFacts* scenario_;
  std::optional<std::string> sweep_label_;  // nothing for matchups
  Axis rows_;
  Axis columns_;
  std::vector<OutputCells> outputs_;
  std::map<std::string, ChoiceCells> choices_;                        // by output
  std::map<std::pair<std::size_t, std::size_t>, Cell> early_errors_;  // before there were outputs
};

}  // namespace truehit::report
