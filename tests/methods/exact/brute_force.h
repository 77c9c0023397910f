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
};

// For rules that draw only with chance, randint and dice. Throws the first TrialError.
Enumeration enumerate(const Rule& rule, const Inputs& inputs);

}  // namespace truehit::test
