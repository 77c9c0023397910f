// The chance of each value of a number, and of at least and at most that value.
#pragma once

#include <vector>

#include "engine/evaluate/figure.h"

namespace truehit {

struct DistributionRow {
  double value = 0;
  double chance = 0;
  double at_least = 0;
  double at_most = 0;
};

struct DistributionTable {
  Basis basis = Basis::kNothing;
  // If not 0, a row stands for all from its value up to the next multiple of this, which is left
  // out. `at_least` starts at the value, and `at_most` runs to the row's end.
  double bin_width = 0;
  std::vector<DistributionRow> rows;  // ascending
};

// The exact table, else the sample's. It has no rows if there is neither, or for an output that is
// no number. An exact chance is 1 only for what is certain.
DistributionTable distribution_table(const OutputResult& output);

}  // namespace truehit
