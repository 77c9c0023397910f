// The inputs that a sweep varies, as the sides of a grid or the axes of a chart.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/commands/run/results.h"

namespace truehit::report {

// Null if the case does not set it, or if it is a list.
const ScalarValue* scalar_input(const CaseResult& result, const std::string& name);

// Those with several values; none if one of them is a list. `first` is any case of the group.
std::vector<AxisFacts> varying_axes(const GroupFacts& group, const CaseResult& first);

// One swept input, thinned evenly to the values that are shown.
struct SweepSide {
  AxisFacts axis;
  std::uint64_t most = 0;
  std::map<std::string, std::optional<std::size_t>> places;  // of each value seen, in `labels`
  std::vector<std::string> labels;

  std::optional<std::size_t> place_of(const CaseResult& result);
};

}  // namespace truehit::report
