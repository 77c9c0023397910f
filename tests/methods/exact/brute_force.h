// The slow, obvious oracle for the solver: walks the rule once for every sequence of draws.
#pragma once

#include <map>
#include <vector>

#include "engine/rule/tree.h"

namespace truehit::test {

struct Enumeration {
  // For each output, the chance that it has each value. Those where `given` fails are left out.
  std::vector<std::map<double, long double>> chances;
  std::vector<bool> always_given;
  long double cut_off = 0;
  bool always_cut_off = true;
  long double left_out = 0;  // the chance of the sequences that were not followed to their end
};

// For rules with no continuous draw. A sequence is given up once its chance is below
// `least_chance`, so that one which can go on for ever need not. Throws the first TrialError.
Enumeration enumerate(const Rule& rule, const Inputs& inputs, double least_chance = 0);

}  // namespace truehit::test
