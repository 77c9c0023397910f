// Reduces the parts of a mixture, however many, to a number that is cheap to test a mean against.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "engine/methods/tally/stratum.h"

namespace truehit::exact {

// Pools the strata whose ranges have nearly the same ends. A pool is a stratum again, with exact
// moments, so pooling loses only some knowledge of the skew within it.
class StrataPool {
 public:
  // Ends count as near on a scale that is linear within `spread` of `centre`, and then logarithmic.
  StrataPool(double centre, double spread) : centre_(centre), spread_(spread) {}

  void add(const Stratum& stratum);
  std::vector<Stratum> strata() const;

 private:
  int place_of(double value) const;

  double centre_;
  double spread_;
  std::map<std::pair<int, int>, Stratum> pools_;
};

}  // namespace truehit::exact
