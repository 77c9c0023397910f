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
#include "engine/report/document/page.h"
#include "engine/report/run/sweep_axis.h"

namespace truehit::report {

class SweepGrid {
 public:
  // Nothing unless just two of the group's inputs vary, both scalars, and there is a rate or a mean
  // to show. `first` is any of its cases.
  static std::optional<SweepGrid> for_group(const GroupFacts& group, const CaseResult& first);

  void add(const CaseResult& result);
  std::size_t cases_shown() const { return layers_.front().cells.size(); }
  void print(Page& page, const std::string& label) const;

 private:
  struct Layer {
    std::string output;
    std::map<std::pair<std::size_t, std::size_t>, StyledText> cells;
    std::set<std::string_view> sources;  // of its values: "exact", "simulated" or "formula"
  };

  void print_layer(Page& page, const Layer& layer, const std::string& label) const;

  SweepSide rows_;
  SweepSide columns_;
  std::vector<Layer> layers_;
};

}  // namespace truehit::report
