// The inputs that a sweep varies, as the axes of a grid or a chart.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/commands/run/results.h"

namespace truehit::report {

// Null if the case does not set the input, or if the input is a list.
const ScalarValue* scalar_input(const CaseResult& result, const std::string& name);

// The axes with several values; none if one of them is a list. `first` is any case of the group.
std::vector<AxisFacts> varying_axes(const GroupFacts& group, const CaseResult& first);

// One swept input, thinned evenly to the values that are shown.
struct SweepAxis {
  AxisFacts axis;
  std::uint64_t most = 0;
  std::map<std::string, std::optional<std::size_t>> places;  // of each value seen, in `labels`
  std::vector<std::string> labels;

  // The place in `labels` of the case's value, unless thinning drops that value.
  std::optional<std::size_t> place_of(const CaseResult& result);
};

}  // namespace truehit::report
