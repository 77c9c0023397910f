// The values at which `run --uncertainty` tries one constant.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "engine/rule/tree.h"

namespace truehit {

// A few values from `start` to `end`, in that order: in growing steps if the end is `open`.
std::vector<double> values_towards(const Input& input, double start, double end, bool open);

// Values in `steps` equal steps over `span`, or every whole number in it if those are fewer.
std::vector<double> values_across(const Input& input, Interval span, int steps);

// `heights` has a figure at each value tried, or nothing where it has none. Unless the highest
// lies on a plateau, this gives new values on either side of it, halfway to the next.
std::vector<double> values_beside_peak(const Input& input,
                                       const std::map<double, std::optional<double>>& heights);

}  // namespace truehit
